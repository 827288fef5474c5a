"""A version's models in memory, kept up with the office's history. Importing this loads numpy."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from dms.documents.visibility import learnable
from dms.history.models import Event
from dms.history.selectors import latest_cursor
from recommender.data.documents import cases_of
from recommender.learning import storage
from recommender.learning.adviser import Adviser
from recommender.learning.cases import Case, Forecast, Ranking, Task
from recommender.learning.durations import Curve
from recommender.learning.library import Reading
from recommender.methods import OWN_METHOD
from recommender.models import ModelVersion

# After a large import only this many of the newest changes are read; the next training reads the rest.
MOST_NEWS = 1000


@dataclass(frozen=True)
class Engine:
    folder: Path
    cursor: int
    adviser: Adviser
    # The published models that answer a task instead of the adviser.
    published: dict[str, Any]

    @classmethod
    def load(cls, version: ModelVersion) -> Self:
        published = {}
        for task in (task for task, method in version.methods.items() if method != OWN_METHOD):
            from recommender.published.storage import load

            published[task] = load(version.folder / f"{task}.skops")
        return cls(version.folder, version.cursor, storage.load(version.adviser_file), published)

    def caught_up(self, also: Sequence[int] = (), unseen: Sequence[int] = ()) -> Self:
        """With the documents changed since its cursor and `also` these, but not the `unseen`."""
        cursor = latest_cursor()
        if cursor == self.cursor and not also:
            return self
        events = Event.objects.filter(id__gt=self.cursor, id__lte=cursor).exclude(document_id=None).order_by("-id")
        newest: list[Any] = list(dict.fromkeys(events.values_list("document_id", flat=True)[: MOST_NEWS * 10]))
        changed = {*newest[:MOST_NEWS], *also} - set(unseen)
        if not changed:
            return replace(self, cursor=cursor)
        cases = list(cases_of(learnable().filter(pk__in=changed)))
        return replace(self, cursor=cursor, adviser=self.adviser.updated(changed, cases))

    def rank(self, task: Task, cases: Sequence[Case], reading: Reading | None = None) -> list[Ranking]:
        return self.published[task](cases) if task in self.published else self.adviser.rank(task, cases, reading)

    def forecast(self, cases: Sequence[Case]) -> Sequence[Forecast | None]:
        model = self.published.get("days") or self.adviser.durations.get("document")
        return model(cases) if model else [None] * len(cases)

    def curves(self, of: str, cases: Sequence[Case]) -> list[Curve]:
        """Of a "document" or a "task"; none without a model. No published method forecasts a task."""
        if of == "document" and "days" in self.published:
            return [Curve.through(forecast) for forecast in self.published["days"](cases)]
        return self.adviser.durations[of].curves(cases) if of in self.adviser.durations else []


_lock = threading.Lock()
_loaded: Engine | None = None


def engine_of(version: ModelVersion) -> Engine:
    """One version stays loaded in each process. An engine never changes, so threads may share it."""
    global _loaded
    with _lock:
        if _loaded is None or _loaded.folder != version.folder:
            _loaded = Engine.load(version).caught_up(also=version.held_out)
        else:
            _loaded = _loaded.caught_up()
        return _loaded
