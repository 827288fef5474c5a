"""The replies that were sent to the most similar earlier documents."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from dms.documents.models import Access, Document, Link
from dms.documents.search.matching import entry_starts, having
from dms.documents.visibility import visible_to
from dms.people.models import User
from dms.text.stop_words import is_stop_word

OFFERED = 3
# The newest answered documents are all compared. Older ones are looked up by the words that those mostly lack.
NEWEST = 400
KEY_WORDS = 8
HITS_PER_WORD = 40
COMPARED_BYTES = 4500
LEAST_SIMILARITY = 0.1


@dataclass(frozen=True)
class Precedent:
    document: Document
    reply: Document
    similarity: float = 0


def usable_replies(user: User) -> QuerySet[Link]:
    """Links of sent, typed replies. Restricted cards are never examples, even to those who see them."""
    seen = visible_to(user).filter(access=Access.ORDINARY).exclude(state__in=Document.NOT_IN_FORCE)
    sent = seen.filter(pk=OuterRef("source"), dispatched_at__isnull=False).exclude(body__text="")
    return Link.objects.filter(Exists(sent), Exists(seen.filter(pk=OuterRef("target"))), type=Link.Type.REPLY)


def find_precedents(user: User, document: Document) -> list[Precedent]:
    """By the cosine of TF-IDF over the search index's entries, best first."""
    replies = usable_replies(user).exclude(target=document).order_by("-id")
    newest = list(replies.values_list("target", "source")[:NEWEST])
    # Of two replies to one document, the later.
    found = dict(reversed(newest))
    if not found:
        return []
    wanted, others = _terms([document.pk]).get(document.pk, Counter()), _terms(list(found))
    if len(newest) == NEWEST:
        scarce = [term for term in wanted if sum(term in terms for terms in others.values()) < OFFERED]
        for term in scarce[:KEY_WORDS]:
            with_term = having(Document.objects.all(), [frozenset([term])])
            found = dict(replies.filter(target__in=with_term).values_list("target", "source")[:HITS_PER_WORD]) | found
        others |= _terms(list(found.keys() - others.keys()))
    scores = _similarities(wanted, others)
    best = sorted((pk for pk in scores if scores[pk] >= LEAST_SIMILARITY), key=lambda pk: (-scores[pk], -pk))[:OFFERED]
    cards = Document.objects.select_related("body").in_bulk([*best, *(found[pk] for pk in best)])
    return [Precedent(cards[pk], cards[found[pk]], scores[pk]) for pk in best]


def _terms(ids: list[int]) -> dict[int, Counter[str]]:
    entries = entry_starts(ids, COMPARED_BYTES)
    counts = {pk: Counter(entry.decode(errors="ignore").split()) for pk, entry in entries.items()}
    spelt = {term: term.removesuffix("~") for one in counts.values() for term in one}
    telling = {term for term, word in spelt.items() if len(word) > 2 and word.isalpha() and not is_stop_word(word)}
    return {pk: Counter({term: n for term, n in one.items() if term in telling}) for pk, one in counts.items()}


def _similarities(wanted: Counter[str], others: dict[int, Counter[str]]) -> dict[int, float]:
    # SciPy is loaded only when needed, as an office at rest is kept small.
    from scipy import sparse

    from dms.text.tfidf import document_frequency, inverse_document_frequency, tfidf

    rows, columns = [wanted, *others.values()], dict[str, int]()
    cells = [
        (row, columns.setdefault(term, len(columns)), n) for row, one in enumerate(rows) for term, n in one.items()
    ]
    if not cells:
        return {}
    *places, values = zip(*cells, strict=True)
    counts = sparse.csr_array((values, places), shape=(len(rows), len(columns)))
    vectors = tfidf(counts, inverse_document_frequency(document_frequency(counts), len(rows)))
    return dict(zip(others, (vectors[1:] @ vectors[[0]].T).toarray().ravel().tolist(), strict=True))
