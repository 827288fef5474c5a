"""Who approves and signs a kind of document, unless its author says otherwise."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Journal, Kind
from dms.people.models import Party

STAGE_DAYS = 3
MOST_STAGE_DAYS = 60
MOST_STAGES = 6
MOST_APPROVERS = 30


def stages_of(steps: Iterable[Any]) -> tuple[tuple[Party, ...], ...]:
    """From rows that have a `stage` and a `party`, in the order of their stages."""
    return tuple(tuple(one.party for one in stage) for _stage, stage in groupby(steps, lambda one: one.stage))


class DefaultRoute(models.Model):
    """A draft that one of these covers cannot be registered unsigned."""

    kind = models.OneToOneField(
        Kind, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("for drafts of kind")
    )
    journal = models.OneToOneField(
        Journal,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"type__in": Journal.OWN_TYPES},
        verbose_name=_("or for all other drafts of journal"),
    )
    starts_with_manager = models.BooleanField(_("the author's manager approves first"), default=False)
    signer = models.ForeignKey(Party, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("signer"))
    days = models.PositiveSmallIntegerField(
        _("working days for a stage"),
        default=STAGE_DAYS,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_STAGE_DAYS)],
    )

    class Meta:
        verbose_name = _("approval route")
        verbose_name_plural = _("approval routes")

    def __str__(self) -> str:
        return str(self.kind or self.journal)

    @property
    def stages(self) -> tuple[tuple[Party, ...], ...]:
        return stages_of(self.approvers.all())

    def clean(self) -> None:
        if (self.kind_id is None) == (self.journal_id is None):
            raise ValidationError(gettext("Choose either a kind or a journal."))


class DefaultApprover(models.Model):
    route = models.ForeignKey(DefaultRoute, models.CASCADE, related_name="approvers")
    stage = models.PositiveSmallIntegerField()
    party = models.ForeignKey(Party, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["stage", "id"]

    def __str__(self) -> str:
        return str(self.party)
