from django.db import models


class Entry(models.Model):
    """A document's terms in order. The migration lays an inverted index over them: FTS5 or GIN."""

    # The document's id.
    id = models.BigIntegerField(primary_key=True)
    terms = models.TextField()

    class Meta:
        db_table = "search_index"

    def __str__(self) -> str:
        return f"Index entry {self.pk}"


class Rebuild(models.Model):
    """One row, while the entries up to `last_id` are as an earlier version wrote them. They serve until rewritten."""

    last_id = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Rebuild of the index up to {self.last_id}"
