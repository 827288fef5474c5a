"""Pictures of a file's pages. It runs in a confined process."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image, ImageOps

from dms.text.files.formats import HEAD_BYTES, is_picture
from dms.text.files.limits import SHOWN_SIDE, THUMBNAIL_SIDE


def _open(path: Path) -> tuple[int, Callable[[int], Image.Image]]:
    """The number of pages, and a function that draws one by its index."""
    data = path.read_bytes()
    if is_picture(data[:HEAD_BYTES]):
        from dms.text.files import pictures

        picture, count = pictures.open_picture(data)
        return count, partial(pictures.show_frame, picture)
    from dms.text.files import pdf

    document = pdf.open_pdf(data)
    return len(document), partial(pdf.show_page, document)


def draw(path: str, folder: str, numbers: list[int]) -> int:
    """Puts `N.webp` and `N-small.webp` in the folder, and gives the number of pages."""
    count, show = _open(Path(path))
    for number in numbers:
        # A broken page must not cost the others their pictures.
        try:
            page = show(number - 1)
        except Exception:
            continue
        for name, side in ((f"{number}-small", THUMBNAIL_SIDE), (str(number), SHOWN_SIDE)):
            picture = ImageOps.contain(page, (side, side)) if max(page.size) > side else page
            partly = Path(folder, f"{name}.part")
            picture.save(partly, "WEBP", quality=80, method=1)
            partly.replace(partly.with_suffix(".webp"))
    return count
