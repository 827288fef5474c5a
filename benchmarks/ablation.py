"""What each scorer and each group of features earns: `python -m benchmarks.ablation HOME...`.

Each HOME is an office with a journal imported. Only its oldest 80% is read. The reranker is fitted to the older
questions of the training replay, without the group, and is asked the newer ones; the candidates stay the same.
"""

import os
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import django
import numpy as np

from recommender.learning.features.text_index import TextIndex
from recommender.learning.ranker import build_training_set, prepare_replay
from recommender.learning.reranker import Reranker
from recommender.learning.targets import TARGETS

TRAIN_SHARE = 0.6
# A short history: this many stretches of this many documents, of which the reranker learns from about 200.
STRETCHES, SHORT = 5, 330
# A choice that is nearly always the same tells nothing.
MOST_ONE_SIDED = 0.85
NOISE = "(another seed)"


def training_sets(cases, catalog):
    text_index = TextIndex.fit(cases)
    texts = text_index.encode_own(cases)
    for name in TARGETS:
        replay = prepare_replay(name, cases, catalog, text_index, texts)
        labels = replay.context.index.labels
        if name != "kind" and len(replay) > SHORT / 2 and np.bincount(labels).max() < MOST_ONE_SIDED * len(labels):
            yield build_training_set(replay)[1]


def measure(candidates, right, kept):
    """The share of right first choices, and the log loss."""
    columns = np.flatnonzero(kept)
    candidates = replace(candidates, features=candidates.features[:, :, columns], priors=candidates.priors[columns])
    cut = int(len(right) * TRAIN_SHARE)
    shares, right = Reranker.fit(candidates[:cut], right[:cut]).shares(candidates[cut:]), right[cut:]
    return np.array(
        [right[np.arange(len(right)), shares.argmax(1)].mean(), -np.log((shares * right).sum(1) + 0.01).mean()]
    )


def changes(candidates, right):
    scorers = np.array([name.split(".")[0] for name in candidates.names])
    groups = np.array([name.split("[")[0] for name in candidates.names])
    whole = measure(candidates, right, scorers != "")
    # Features in another order meet other starting weights.
    mirrored = replace(candidates, features=candidates.features[:, :, ::-1], priors=candidates.priors[::-1])
    yield NOISE, abs(measure(mirrored, right, scorers != "") - whole)
    for scorer in dict.fromkeys(scorers):
        yield scorer, measure(candidates, right, scorers != scorer) - whole
        own = dict.fromkeys(groups[scorers == scorer])
        for group in own if len(own) > 1 else ():
            yield group, measure(candidates, right, groups != group) - whole


def ablate(home):
    os.environ.update(DYAK_HOME=home, DJANGO_SETTINGS_MODULE="dms.site.settings")
    django.setup()
    from recommender.data.documents import office_history

    history = office_history()
    cases = history.cases[: int(len(history.cases) * 0.8)]
    found = []
    starts = np.linspace(0, len(cases) - SHORT, STRETCHES).astype(int)
    for size, stretch in [("long", cases), *(("short", cases[start : start + SHORT]) for start in starts)]:
        for training_set in training_sets(stretch, history.catalog):
            found += [(name, size, change) for name, change in changes(*training_set)]
    return found


def main(homes):
    results = defaultdict(lambda: {"long": [], "short": []})
    # Django serves one database in a process.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for rows in pool.map(ablate, homes):
            for name, size, change in rows:
                results[name][size].append(change)
    print(
        "| Without | Long: first choices, points | Log loss, mean | Largest | Short: first choices | Log loss, mean |"
    )
    print("|---|---|---|---|---|---|")
    for name, sizes in results.items():
        long, short = (np.array(sizes[size] or [[np.nan] * 2]) for size in ("long", "short"))
        cells = [f"{long[:, 0].mean() * 100:+.1f}", f"{long[:, 1].mean():+.3f}", f"{long[:, 1].max():+.3f}"]
        print("|", " | ".join([name, *cells, f"{short[:, 0].mean() * 100:+.1f}", f"{short[:, 1].mean():+.3f}"]), "|")


if __name__ == "__main__":
    main(sys.argv[1:])
