"""Running the journal's filters for a user."""

from django.db.models import Count, Prefetch, QuerySet

from dms.documents.models import Document, Filing


def as_rows(documents: QuerySet[Document]) -> QuerySet[Document]:
    """With what a list row shows."""
    filings = Prefetch("filings", Filing.objects.select_related("rubric"))
    return documents.select_related("journal", "kind", "urgency", "correspondent").prefetch_related(filings)


def facets(documents: QuerySet[Document]) -> dict[str, list[dict[str, object]]]:
    def counted(value: str, name: str) -> list[dict[str, object]]:
        counts = documents.values_list(value, name).annotate(count=Count("*")).order_by("-count")
        return [{"id": pk, "name": label, "count": count} for pk, label, count in counts if pk is not None]

    return {
        "kind": counted("kind", "kind__name"),
        "rubric": counted("rubrics", "rubrics__name"),
        "state": counted("state", "state"),
    }
