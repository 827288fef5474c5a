"""Asking for a review, and changing its settings."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import User
from rubrics.apps import REVIEW
from rubrics.models import ReviewRules
from rubrics.permissions import require_rubric_admin

RULES_SET = Action("rubrics.rules_set", gettext_lazy("Costs and thresholds of the rubric review changed"))


@change()
def set_rules(actor: User, values: Mapping[str, float | str]) -> ReviewRules:
    require_rubric_admin(actor)
    rules = ReviewRules.current()
    changes = {name: [getattr(rules, name), new] for name, new in values.items() if getattr(rules, name) != new}
    for name, value in values.items():
        setattr(rules, name, value)
    rules.full_clean()
    if changes:
        rules.save()
        RULES_SET.record(actor, changes=changes)
        enqueue(REVIEW)
    return rules


REVIEW_ASKED = Action("rubrics.review_asked", gettext_lazy("Rubric review asked for"))


@change()
def ask_for_review(actor: User) -> Job:
    require_rubric_admin(actor)
    REVIEW_ASKED.record(actor)
    return enqueue(REVIEW)
