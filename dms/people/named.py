"""The base of every directory entry."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from dms.text.names import fold

LONGEST_NAME = 500


class FoldedName(models.TextField[str, str]):
    """Always the folded `name` of its row. SQLite cannot fold Cyrillic case itself."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        key = fold(model_instance.name)
        setattr(model_instance, self.attname, key)
        return key


class Named(models.Model):
    name = models.CharField(_("name"), max_length=LONGEST_NAME)
    key = FoldedName(editable=False, blank=True, db_index=True)

    # Whether two entries may share a name, as two people may.
    namesakes_allowed = False

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name
