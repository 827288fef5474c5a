import json
from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from dms.jobs.progress_bar import progress_bar
from dms.jobs.runner import run_now
from dms.people.models import operator
from dms.web.command import OfficeCommand
from rubrics.apps import REVIEW
from rubrics.models import ReviewMethod, Suggestion
from rubrics.review.explanations import headline
from rubrics.review.selectors import evidence_for, suggestions_for


class Command(OfficeCommand):
    help = _("Review the rubric list now, and list the open suggestions, strongest first.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["review"])
        parser.add_argument(
            "--method",
            choices=ReviewMethod.values,
            help=_("for this run, instead of the one that the admin has chosen"),
        )
        parser.add_argument("--json", action="store_true", dest="as_json", help=_("print JSON, with the evidence"))

    def handle(self, *args: Any, as_json: bool, method: str | None, **options: Any) -> None:
        with progress_bar() as progress:
            run_now(REVIEW, progress, method=method)
        suggestions = suggestions_for(operator()).filter(state=Suggestion.State.OPEN).order_by("-strength", "-id")
        if as_json:
            self.stdout.write(json.dumps(list(map(_described, suggestions)), ensure_ascii=False))
        else:
            lines = [f"{suggestion.strength:4.0%}  {headline(suggestion)}" for suggestion in suggestions]
            self.stdout.write("\n".join(lines) or _("The rubrics fit the mail: there is nothing to suggest."))


def _described(suggestion: Suggestion) -> dict[str, Any]:
    evidence = evidence_for(operator()).filter(suggestion=suggestion).order_by("id")
    cards = evidence.values_list("document__external_id", "document__number")
    return {
        "id": suggestion.pk,
        "change": suggestion.change,
        "method": suggestion.method,
        "rubrics": [rubric.name for rubric in suggestion.rubrics.all()],
        "strength": round(suggestion.strength, 3),
        "saving_minutes": round(suggestion.saving),
        "groups": [{"name": group.title, "keywords": group.keywords} for group in suggestion.groups.all()],
        "documents": [external_id or number for external_id, number in cards],
    }
