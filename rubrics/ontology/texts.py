"""Documents as the ontology reads them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from django.db.models import QuerySet

from dms.documents.models import Document
from dms.documents.visibility import learnable
from dms.files.texts import texts_of
from dms.text.batches import batched
from recommender.data.documents import cases_of
from recommender.learning.cases import Case
from rubrics.ontology.semantics.terms import READ_CHARACTERS, SAMPLE

CHUNK = 1000


def with_files(documents: QuerySet[Document]) -> Iterator[Case]:
    """Cases whose text goes on with that of their files."""
    for chunk in batched(cases_of(documents), CHUNK):
        attached = defaultdict(list)
        for pk, text in texts_of([case.id for case in chunk]):
            attached[pk].append(text[:READ_CHARACTERS])
        for case in chunk:
            yield replace(case, text="\n".join([case.text, *sorted(attached[case.id])])) if attached[case.id] else case


def sample() -> Iterator[Case]:
    """The newest documents that may be learned from."""
    return with_files(Document.objects.filter(pk__in=learnable().order_by("-registered_at", "-id")[:SAMPLE]))
