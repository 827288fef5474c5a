"""Answering with whichever version is in service. Nothing heavy is imported until there is one."""

import logging
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from django.db import connection
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict
from dms.people.models import User, operator
from dms.text.batches import batched
from recommender.learning.cases import RANKING_TASKS, Case
from recommender.learning.config import CONFIG
from recommender.models import serving_version
from recommender.permissions import never_offered_to

if TYPE_CHECKING:
    from recommender.serving.engine import Engine
    from recommender.serving.suggester import Suggester

logger = logging.getLogger(__name__)

Answer = dict[str, Any]


def serving_engine() -> "Engine | None":
    version = serving_version()
    if version is None or version.is_outdated:
        return None
    from zipfile import BadZipFile

    from recommender.serving.engine import engine_of

    try:
        return engine_of(version)
    except (OSError, BadZipFile, EOFError, KeyError, ValueError) as failure:
        raise Conflict(_("The model's files are missing or damaged. An administrator can train it again.")) from failure


def suggester_for(viewer: User, case: Case, barred: Collection[int] = ()) -> "Suggester | None":
    engine = serving_engine()
    if engine is None:
        return None
    from recommender.serving.suggester import Suggester

    return Suggester(engine, [case], {*barred, *never_offered_to(viewer)})


def suggest(cases: Iterable[Case]) -> Iterator[Answer]:
    """The offers and the forecast for each of many cards."""
    engine = serving_engine()
    if engine is None:
        yield from (_untrained() for _case in cases)
        return
    from recommender.serving.suggester import Suggester

    for chunk in batched(cases, CONFIG.batch_size):
        yield from Suggester(engine, chunk).answers()


def suggest_in_full(viewer: User, case: Case, barred: Collection[int] = ()) -> Answer:
    """For one card, also the route and the reasons."""
    suggester = suggester_for(viewer, case, barred)
    if suggester is None:
        return _untrained() | {"route": [], "reasons": {}}
    reasons = {f"{task}s": found for task, found in suggester.reasons(RANKING_TASKS, viewer).items()}
    return suggester.answers()[0] | {"route": suggester.route(), "reasons": reasons}


def _untrained() -> Answer:
    return {"kinds": [], "rubrics": [], "executors": [], "days": None, "unsure": [], "rubrics_together": []}


def warm_up(**signal: Any) -> None:
    """Load the models and the dictionary before the server opens, so that the first clerk does not wait."""
    try:
        suggest_in_full(operator(), Case(text="Прошу рассмотреть"))
    except Exception as failure:
        logger.warning("The models could not be loaded: %s", type(failure).__name__)
    finally:
        connection.close()
