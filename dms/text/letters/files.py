"""Finding the letter in a file, and reading no more of the file than that takes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

from dms.text.files.archives import Allowance
from dms.text.files.extraction import parts_of
from dms.text.files.legibility import repaired
from dms.text.files.limits import DEEPEST_NESTING
from dms.text.files.ocr import has_tesseract
from dms.text.files.pdf import open_pdf, render_page
from dms.text.files.positions import Box, PageWords, PlacedWord
from dms.text.files.results import Member, Scan, Unreadable
from dms.text.letters.layout import BETWEEN_RULES, Word
from dms.text.letters.reading import read_pages, read_text
from dms.text.letters.results import Letter, fullest, over_note
from dms.text.letters.scans import read_head, read_scan
from dms.text.letters.sender import message_author
from dms.text.names import clean

MOST_PAGES = 5
MOST_PARTS = 200
# A page with fewer typed words than this is a scan with a stamp on it.
TYPED_PAGE_WORDS = 60


def read_path(path: str, name: str, depth: int) -> dict[str, Any]:
    """For `call_in_subprocess`, so the letter is given as JSON."""
    letter = read_file(Member(name, Path(path).read_bytes()), Allowance(), depth)
    return {name: asdict(offer) for name, offer in letter.items()}


def read_file(file: Member, allowance: Allowance, depth: int = DEEPEST_NESTING) -> Letter:
    """`depth` is how far to look into the files that it holds. What cannot be read offers nothing."""
    texts: list[str] = []
    pages: list[PageWords | Scan] = []
    members: list[Member] = []
    # Each library has exceptions of its own for a broken file. The reading of its whole text reports them.
    with suppress(Exception):
        data = file.data() if callable(file.data) else file.data
        for part in islice(parts_of(data, file, allowance), MOST_PARTS):
            if isinstance(part, str):
                texts.append(repaired(part))
            elif isinstance(part, Member):
                members.append(part)
            else:
                pages.append(part)
            if len(pages) == MOST_PAGES:
                break
    if pages:
        with suppress(Unreadable, OSError):
            return _read_pages(pages, data)
    own = read_text(clean("\n".join(texts)))
    attached = [one for one in members if not one.pasted]
    # A pasted picture may be the letterhead, or the whole letter.
    pasted = [] if "correspondent" in own else [one for one in members if one.pasted][:1]
    inner = fullest(read_file(member, allowance, depth - 1) for member in attached or pasted if depth)
    # Its places are not on this file's pages.
    inner = {name: replace(offer, page=None, box=None) for name, offer in inner.items()}
    if attached:
        return over_note(inner, own)
    return message_author(own["text"].value if "text" in own else "") | inner | own


def _read_pages(pages: list[PageWords | Scan], data: bytes) -> Letter:
    """Only the first page is ever recognised. Later ones count if they are typed."""
    first, number = pages[0], _number_of(pages[0])
    placed = [page.words if isinstance(page, PageWords) else page.typed_words for page in pages]
    typed = [list(_words(words, page)) for words, page in zip(placed, map(_number_of, pages), strict=True)]
    if isinstance(first, Scan) and len(typed[0]) < TYPED_PAGE_WORDS:
        return read_scan(first.render(), number, typed[0])
    letter = read_pages(typed)
    if not {"correspondent", "sender_number", "sender_date"} <= letter.keys() and has_tesseract():
        # The letterhead or the registration mark may be a picture.
        return read_head(render_page(open_pdf(data), number - 1), number, typed[0]) | letter
    return letter


def _number_of(page: PageWords | Scan) -> int:
    return page.number if isinstance(page, PageWords) else page.page or 1


def _words(placed: Sequence[PlacedWord], page: int) -> Iterator[Word]:
    """Without a blank's rules of underscores, over which the values are typed or stamped."""
    for one in placed:
        text, (left, top, right, bottom) = clean(one.text), one.box
        for piece in BETWEEN_RULES.finditer(text):
            start, end = (left + (right - left) * at / len(text) for at in piece.span())
            box = Box(start, top, end, bottom)
            yield Word(piece[0], page=page, box=box, shown=box)
