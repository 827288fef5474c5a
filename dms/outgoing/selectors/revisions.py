"""What changed from one revision to the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.utils.translation import gettext as _

from dms.documents.models import Link
from dms.outgoing.models import Revision

# Comparing takes up to the square of the length, so a longer passage is shown as replaced whole.
MOST_COMPARED = 3000
CONTEXT = 40


@dataclass(frozen=True)
class Piece:
    # "same", "removed" or "added".
    change: str
    text: str

    @property
    def abridged(self) -> str:
        """Of an unchanged passage, only what stands next to the changes."""
        if self.change != "same" or len(self.text) <= 3 * CONTEXT:
            return self.text
        return f"{self.text[:CONTEXT].rsplit(' ', 1)[0]} … {self.text[-CONTEXT:].split(' ', 1)[-1]}"


@dataclass(frozen=True)
class Difference:
    part: str
    pieces: list[Piece]


def differences(old: Revision | None, new: Revision) -> list[Difference]:
    """Each part that differs. With no `old`, all of `new` as it is."""
    before = _parts(old or new)
    return [
        Difference(label, list(compare(before[label], text)))
        for label, text in _parts(new).items()
        if (before[label] != text if old else text)
    ]


def _parts(revision: Revision) -> dict[str, str]:
    return {
        _("Kind"): revision.kind,
        _("To"): "\n".join(revision.recipients),
        _("Heading"): revision.summary,
        _("Text"): revision.text,
        _("Files"): "\n".join(f"{name} ({sha256[:8]})" for name, sha256 in revision.files),
        # The other card is not named, as the reader may not see it.
        _("Links"): "\n".join(f"{Link.Type(link_type).label} #{pk}" for link_type, pk in revision.links),
    }


def compare(old: str, new: str) -> Iterator[Piece]:
    """Line by line, and then word by word within the lines that differ."""
    for were_same, old_lines, new_lines in _runs(old.splitlines(keepends=True), new.splitlines(keepends=True)):
        runs = [(True, old_lines, new_lines)] if were_same else _runs(_words(old_lines), _words(new_lines))
        for same, removed, added in runs:
            pieces = [Piece("same", added)] if same else [Piece("removed", removed), Piece("added", added)]
            yield from (piece for piece in pieces if piece.text)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+ *|[^\w\s] *|\s+", text)


def _runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[bool, str, str]]:
    if max(len(old), len(new)) > MOST_COMPARED:
        return [(old == new, "".join(old), "".join(new))]
    return [
        (tag == "equal", "".join(old[start:end]), "".join(new[new_start:new_end]))
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
    ]
