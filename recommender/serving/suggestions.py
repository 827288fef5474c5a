"""Answering with whichever version is in service. Nothing heavy is imported until there is one."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from django.db import connection
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict
from dms.people.models import User, operator
from dms.text.batches import batched
from recommender.learning.cases import RANKING_TASKS, Case, question
from recommender.models import serving_version

if TYPE_CHECKING:
    from recommender.serving.engine import Engine
    from recommender.serving.suggester import Advice

logger = logging.getLogger(__name__)

AT_ONCE = 128

Answer = dict[str, Any]


def serving_engine() -> "Engine | None":
    version = serving_version()
    if version is None or not version.methods or version.is_outdated:
        return None
    from zipfile import BadZipFile

    from recommender.serving.engine import engine_of

    try:
        return engine_of(version)
    except (OSError, BadZipFile, EOFError, KeyError, ValueError) as failure:
        raise Conflict(_("The model's files are missing or damaged. An administrator can train it again.")) from failure


def advice_on(case: Case, barred: Collection[int] = ()) -> "Advice | None":
    """`barred` may not get the work, such as the official whom the document complains of."""
    engine = serving_engine()
    if engine is None:
        return None
    from recommender.data.catalog import Roster
    from recommender.serving.suggester import Advice

    return Advice(engine, Roster(engine.adviser), [case], barred)


def suggest(cases: Iterable[Case]) -> Iterator[Answer]:
    """The offers and the forecast for each of many cards."""
    engine = serving_engine()
    if engine is None:
        yield from (_untrained() for _case in cases)
        return
    from recommender.data.catalog import Roster
    from recommender.serving.suggester import Advice

    roster = Roster(engine.adviser)
    for chunk in batched(cases, AT_ONCE):
        yield from answers_of(Advice(engine, roster, chunk))


def suggest_in_full(viewer: User, case: Case, barred: Collection[int] = ()) -> Answer:
    """For one card, also the route and the reasons."""
    advice = advice_on(case, barred)
    if advice is None:
        return _untrained() | {"route": [], "reasons": {}}
    reasons = {f"{task}s": found for task, found in advice.reasons(RANKING_TASKS, viewer).items()}
    return answers_of(advice)[0] | {"route": advice.route(), "reasons": reasons}


def _untrained() -> Answer:
    return {"kinds": [], "rubrics": [], "executors": [], "days": None, "unsure": [], "rubrics_together": []}


def answers_of(advice: "Advice") -> Sequence[Answer]:
    forecasts = advice.engine.forecast([question(case, "days", case.above[:1]) for case in advice.cases])
    return [
        {
            **{f"{task}s": advice.offers(task, row) for task in RANKING_TASKS},
            "days": days and {name: round(value, 4) for name, value in zip(("p10", "p50", "p90"), days, strict=True)},
            "unsure": [
                f"{task}s" for task in RANKING_TASKS if advice.rankings(task)[row] and not advice.is_sure(task, row)
            ],
            "rubrics_together": advice.rubrics_together(row),
        }
        for row, days in enumerate(forecasts)
    ]


def warm_up(**signal: Any) -> None:
    """Load the models and the dictionary before the server opens, so that the first clerk does not wait."""
    try:
        suggest_in_full(operator(), Case(text="Прошу рассмотреть"))
    except Exception as failure:
        logger.warning("The models could not be loaded: %s", type(failure).__name__)
    finally:
        connection.close()
