"""A version's models in memory, kept up with the office's history. Importing this loads numpy."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Any, Self

from dms.documents.visibility import learnable
from dms.history.models import Event
from dms.history.selectors import latest_cursor
from recommender.data.catalog import catalog_stamp, office_catalog
from recommender.data.documents import cases_of, office_history
from recommender.learning import storage
from recommender.learning.bundle import ModelBundle
from recommender.learning.cases import RANKING_TASKS, Case, Forecast, Ranking, Task
from recommender.learning.durations import Curve
from recommender.learning.features.text_index import TextBatch
from recommender.learning.rules import available
from recommender.methods import OWN_METHOD
from recommender.models import ModelVersion

# After a large import only this many of the newest changes are read; the next training reads the rest.
MOST_NEWS = 1000
# An import that doubles a small history outdates the reranker too. Fitting it again takes a few seconds at this size.
FEWEST_REFITTED, MOST_REFITTED = 100, 2000
# Beside so long a history one more decision says little, and a busy office would spend its time on reading them in.
LONG_HISTORY, SECONDS_BETWEEN_NEWS = 20_000, 2


@dataclass(frozen=True)
class Engine:
    folder: Path
    cursor: int
    documents: int
    bundle: ModelBundle
    # The published models that answer a task instead of Dyak's own.
    published: dict[str, Any]
    catalog_stamp: object = None
    # By `time.monotonic`: until then the news waits.
    rests_until: float = 0

    @classmethod
    def load(cls, version: ModelVersion) -> Self:
        published = {}
        for task in (task for task, method in version.methods.items() if method != OWN_METHOD):
            from recommender.published.storage import load

            published[task] = load(version.folder / f"{task}.skops")
        return cls(version.folder, version.cursor, version.documents, storage.load(version.model_file), published)

    def caught_up(self, also: Sequence[int] = (), unseen: Sequence[int] = ()) -> Self:
        """With today's directories, the documents changed since its cursor and `also` these, but not the `unseen`."""
        cursor, stamp = latest_cursor(), catalog_stamp()
        if stamp != self.catalog_stamp:
            self = replace(self, bundle=self.bundle.with_catalog(office_catalog()), catalog_stamp=stamp)
        if (cursor == self.cursor or monotonic() < self.rests_until) and not also:
            return self
        bundle = self.bundle
        events = Event.objects.filter(id__gt=self.cursor, id__lte=cursor).exclude(document_id=None).order_by("-id")
        newest: list[Any] = list(dict.fromkeys(events.values_list("document_id", flat=True)[: MOST_NEWS * 10]))
        changed = {*newest[:MOST_NEWS], *also} - set(unseen)
        if len(changed) > max(self.documents, FEWEST_REFITTED) and not unseen and learnable().count() <= MOST_REFITTED:
            history = office_history()
            bundle = replace(ModelBundle.fit(history, tasks=RANKING_TASKS), durations=bundle.durations)
            return replace(self, cursor=cursor, documents=len(history.cases), bundle=bundle)
        if changed:
            bundle = bundle.updated(changed, list(cases_of(learnable().filter(pk__in=changed))))
        rest = SECONDS_BETWEEN_NEWS if self.documents >= LONG_HISTORY else 0
        return replace(self, cursor=cursor, bundle=bundle, rests_until=monotonic() + rest)

    def rank(
        self, task: Task, cases: Sequence[Case], texts: TextBatch | None = None, barred: Collection[int] = ()
    ) -> list[Ranking]:
        if task in self.published:
            return [available(ranking, task, self.bundle.catalog, barred) for ranking in self.published[task](cases)]
        return self.bundle.rank(task, cases, texts, barred)

    def forecast(self, cases: Sequence[Case]) -> Sequence[Forecast | None]:
        model = self.published.get("days") or self.bundle.durations.get("document")
        return model(cases) if model else [None] * len(cases)

    def curves(self, of: str, cases: Sequence[Case]) -> list[Curve]:
        """Of a "document" or a "task"; none without a model. No published method forecasts a task."""
        if of == "document" and "days" in self.published:
            return [Curve.through(forecast) for forecast in self.published["days"](cases)]
        return self.bundle.durations[of].curves(cases) if of in self.bundle.durations else []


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
