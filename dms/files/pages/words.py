"""Where words stand on a file's pages, as its one reading found them."""

import gzip
import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, zip_longest
from pathlib import Path
from uuid import uuid4

from dms.files.models import Content
from dms.files.pages.pictures import made_folder
from dms.files.storage import pages_folder
from dms.text.files.positions import Box, PageWords, PlacedWord
from dms.text.highlighting import Highlighter


def _path(content: Content) -> Path:
    return pages_folder(content.sha256) / "words.jsonl.gz"


def has_words(content: Content) -> bool:
    return _path(content).exists()


def save_words(content: Content, pages: Iterable[PageWords]) -> None:
    partly = made_folder(content) / f"{uuid4().hex}.part"
    with gzip.open(partly, "wt", encoding="utf-8", compresslevel=3) as file:
        file.writelines(json.dumps(page.as_json(), ensure_ascii=False) + "\n" for page in pages)
    partly.replace(_path(content))


def stored_pages(content: Content) -> Iterator[PageWords]:
    """None until the file has been read."""
    if has_words(content):
        with gzip.open(_path(content), "rt", encoding="utf-8") as file:
            yield from (PageWords.from_json(json.loads(line)) for line in file)


def found_boxes(content: Content, highlighter: Highlighter) -> Iterator[tuple[int, Box]]:
    """The page and the place of each word that a search has found."""
    for page in stored_pages(content):
        pieces = [_piece(word, following) for word, following in zip_longest(page.words, page.words[1:])]
        ends = list(accumulate(map(len, pieces)))
        marks = highlighter.marks("".join(pieces))
        found = {at for mark in marks for at in range(bisect_right(ends, mark.start), bisect_left(ends, mark.end) + 1)}
        # Down the page: a PDF may list its footer first.
        boxes = sorted((page.words[at].box for at in found), key=lambda box: (round(box.bottom, 2), box.left))
        yield from ((page.number, box) for box in boxes)


def _piece(word: PlacedWord, following: PlacedWord | None) -> str:
    """The word as it stands in running text: one that is broken at the end of a line runs on into its other half."""
    broken = following and following.line != word.line and word.text.endswith("-") and following.text[:1].islower()
    return word.text[:-1] if broken else f"{word.text} "
