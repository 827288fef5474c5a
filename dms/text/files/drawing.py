"""The drawing process. It makes pictures of a file's pages, and writes a line of JSON with the number of pages."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image, ImageOps

from dms.text.files.confinement import confine
from dms.text.files.formats import HEAD_BYTES, is_picture
from dms.text.files.limits import DRAWING_SECONDS, SHOWN_SIDE, THUMBNAIL_SIDE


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


def draw(path: str, folder: str, numbers: list[int]) -> None:
    count, show = _open(Path(path))
    print(json.dumps(count), flush=True)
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


if __name__ == "__main__":
    confine(DRAWING_SECONDS, awaited=True)
    draw(*json.loads(sys.argv[1]))
