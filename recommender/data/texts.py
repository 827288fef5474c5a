"""A document's text for learning. Suggestions, the rubric review and the ontology all read this one."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from dms.db.bulk import among
from dms.documents.models import Document
from dms.files.texts import texts_of

LONGEST_NOTE = 100
# No method reads further.
LONGEST_TEXT = 30_000


def text_for_learning(typed: str, files: Sequence[str]) -> str:
    """The card's own text. Its files speak for it only when that is a mere note: an enclosure would drown a letter."""
    if len(typed) <= LONGEST_NOTE:
        typed = "\n".join([typed, *files]).strip()
    return typed[:LONGEST_TEXT]


def file_texts(ids: Collection[int]) -> defaultdict[int, list[str]]:
    files = defaultdict(list)
    for pk, text in texts_of(ids):
        if text:
            files[pk].append(text[:LONGEST_TEXT])
    return files


def stored_texts(ids: Collection[int]) -> dict[int, str]:
    """`text_for_learning` of each of a batch of documents, without its summary. It does not check visibility."""
    typed = {pk: text or "" for pk, text in Document.objects.filter(among(ids)).values_list("id", "body__text")}
    files = file_texts([pk for pk, text in typed.items() if len(text) <= LONGEST_NOTE])
    return {pk: text_for_learning(text, files[pk]) for pk, text in typed.items()}
