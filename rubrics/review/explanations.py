"""A suggestion in plain words and pictures."""

from typing import Any

from django.utils.translation import gettext as _

from dms.documents.models import Rubric
from dms.documents.visibility import learnable, visible_to
from dms.people.models import User
from dms.web.charts import Chart, scatter_chart
from rubrics.models import Group, ReviewMethod, Suggestion
from rubrics.review.selectors import evidence_for
from rubrics.trends import Trend, trend

EXAMPLES = 5
# With this share of late replies, the paper's condition that they stay within their term is in doubt.
MOSTLY_LATE = 0.5

Change = Suggestion.Change


def group_label(group: Group) -> str:
    return group.title or _("not named yet")


def headline(suggestion: Suggestion) -> str:
    first, second, *_rest = [*(rubric.name for rubric in suggestion.rubrics.all()), "…", "…"]
    wording = {
        Change.JUNCTION: _("Add a rubric between “%(first)s” and “%(second)s”"),
        Change.SPLIT: _("Split “%(first)s”"),
        Change.NEW: _("Add a rubric: %(name)s"),
        Change.RETIRE: _("Retire “%(first)s”"),
        Change.MERGE: _("Merge “%(first)s” and “%(second)s”"),
    }
    name = group_label(suggestion.groups.all()[0])
    return wording[Change(suggestion.change)] % {"first": first, "second": second, "name": name}


def _condition_met(change: Suggestion.Change) -> str:
    return {
        Change.JUNCTION: _("These documents belong in part to both rubrics, and to no other."),
        Change.SPLIT: _("The documents of the second group belong to the rubric only in part, and to no other."),
        Change.NEW: _("These recent documents belong to no rubric. They may well be about different things."),
        Change.RETIRE: _("Practically all recent documents lie outside this rubric."),
        Change.MERGE: _("These documents belong fully to both rubrics, and to no other."),
    }[change]


def explanation(suggestion: Suggestion) -> str:
    if suggestion.method == ReviewMethod.PAPER:
        return _condition_met(Change(suggestion.change))
    facts = suggestion.facts
    figures = {name: round(value) for name, value in facts.items()}
    figures |= {"percent": round(100 * facts.get("overlap", facts.get("separation", 0)))}
    wording = {
        Change.JUNCTION: _(
            "Documents that speak of both subjects at once have begun to arrive. "
            "Whichever rubric they get, half of the question goes to the wrong place."
        ),
        Change.SPLIT: _(
            "The rubric holds two groups of documents that use different words. "
            "They are %(percent)d%% as far apart as two unrelated rubrics."
        ),
        Change.NEW: _(
            "These documents resemble each other and arrived lately. "
            "There was hardly anything like them before, and no rubric was made for them."
        ),
        Change.RETIRE: _(
            "Days since documents stopped coming: %(quiet_days)d. At the former pace there would have been "
            "about %(expected)d in that time, and there were %(strays)d. No season explains so long a silence."
        ),
        Change.MERGE: _(
            "The texts do not tell these rubrics apart: their documents are %(percent)d%% as like those "
            "of the other rubric as those of their own."
        ),
    }
    return wording[Change(suggestion.change)] % figures


def mostly_late(suggestion: Suggestion) -> bool:
    return suggestion.change != Change.RETIRE and suggestion.facts.get("late", 0) >= MOSTLY_LATE


def groups_of(user: User, suggestion: Suggestion) -> list[dict[str, Any]]:
    evidence = evidence_for(user).select_related("document__body").order_by("id")
    return [
        {
            "group": group,
            "count": evidence.filter(group=group).count(),
            "examples": [one.document for one in evidence.filter(group=group)[:EXAMPLES]],
        }
        for group in suggestion.groups.all()
    ]


def trend_of(user: User, suggestion: Suggestion) -> Trend:
    if not suggestion.regroupable:
        # In the picture's order, so that a rubric has one colour in both charts.
        places = {series["rubric"]: place for place, series in enumerate(suggestion.picture)}
        rubrics = sorted(suggestion.rubrics.all(), key=lambda one: places.get(one.pk, 0))
        return trend(user, {one.name: learnable().filter(filings__rubric=one) for one in rubrics})
    groups = zip(_labels(suggestion), suggestion.groups.all(), strict=True)
    return trend(user, {label: learnable().filter(pk__in=group.evidence.values("document")) for label, group in groups})


def _labels(suggestion: Suggestion) -> list[str]:
    labels = [group_label(group) for group in suggestion.groups.all()]
    return labels if len(set(labels)) == len(labels) else [f"{place + 1}: {one}" for place, one in enumerate(labels)]


def picture_of(user: User, suggestion: Suggestion) -> list[dict[str, Any]]:
    """Named series of points. `x` and `y` are a document's likeness to the first and the second series, in percent."""
    ids = [pk for series in suggestion.picture for pk, _x, _y in series["points"]]
    numbers = dict((visible_to(user) & learnable()).filter(pk__in=ids).values_list("id", "number"))
    rubrics = Rubric.objects.in_bulk([series["rubric"] for series in suggestion.picture if series["rubric"]])
    labels = iter(_labels(suggestion))
    return [
        {
            "name": str(rubrics.get(series["rubric"], "…")) if series["rubric"] else next(labels),
            "points": [
                {"document": pk, "number": numbers[pk], "x": x, "y": y}
                for pk, x, y in series["points"]
                if pk in numbers
            ],
        }
        for series in suggestion.picture
    ]


def picture_chart(picture: list[dict[str, Any]]) -> Chart:
    groups = {one["name"]: [(dot["x"], dot["y"], dot["number"]) for dot in one["points"]] for one in picture}
    return scatter_chart(groups, diagonal=True)
