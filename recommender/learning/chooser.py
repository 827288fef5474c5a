"""The model of one choice: a ledger, a kernel and a regression give signals, and a judge weighs them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from recommender.learning.arrays import Array, Sparse, largest, product, slices
from recommender.learning.cases import Case, Chain, NotApplicable, Ranking
from recommender.learning.judge import Judge
from recommender.learning.kernel import WINDOW, Kernel, Points, Replay
from recommender.learning.ledger import Ledger
from recommender.learning.library import Library, Reading
from recommender.learning.marks import choose_columns, empty_marks
from recommender.learning.questions import Choice, Decided, Form, decided, form_for
from recommender.learning.regression import MOST_LESSONS, Regression
from recommender.learning.signals import KERNEL_NEIGHBOURS, Evidence, Shortlist, shortlist
from recommender.learning.terms import count_terms

FEWEST_DECISIONS = 10
MOST_DECISIONS = 300_000
# Where the answer has always been the same there is little to learn.
ONE_ANSWER_WINDOW = 500
# The history is replayed in this many steps, as if the kernel were retrained before each.
STEPS = 25
WARM_UP = 0.12
# The share of replayed questions asked with a ledger as old as the kernel, and with a half-filled card.
STALE, HALF_FILLED = 0.5, 0.12


@dataclass
class Memory:
    """What a choice's signals are computed from."""

    form: Form
    ledger: Ledger
    kernel: Kernel
    # The ledger's row of the kernel's first decision, and each decision's place among the closely read texts.
    first_row: int
    texts: Array
    # The labels' names: a row for each term, a column for each label.
    names: Sparse
    # How alike the names of the kernel's labels are to each other.
    namesakes: Array
    # It answers for the same labels as the kernel.
    regression: Regression

    def alike(self, at: Array, marks: Array, reading: Reading) -> Array:
        alike = self.kernel.between(Points(at, marks, reading.likeness[:, self.texts]))
        return np.asarray(alike * self.ledger.stands[self.first_row :][: len(self.texts)])

    def shortlist(
        self,
        cases: Sequence[Case],
        chains: Sequence[Chain],
        marks: Array,
        reading: Reading,
        alike: Array,
        fitted: Array,
        regressed: Array,
        horizons: Array,
    ) -> Shortlist:
        scores, chances, namesakes, named = np.zeros((4, len(cases), len(self.ledger.labels)), np.float32)
        scores[:, self.kernel.labels], chances[:, self.kernel.labels] = fitted, regressed
        namesakes[:, self.kernel.labels] = fitted @ self.namesakes
        named[:, : self.names.shape[1]] = product(reading.vectors, self.names)
        kindred, kinship = largest(alike, KERNEL_NEIGHBOURS)
        evidence = Evidence(
            at=np.array([case.at for case in cases]),
            horizons=horizons,
            keys=self.form.keys(marks),
            people=self.form.people(cases, chains),
            above=np.array([(0, *above)[-1] for above in chains]),
            fitted=scores,
            namesakes=namesakes,
            regressed=chances,
            named=named,
            neighbours=reading.neighbours,
            closeness=reading.closeness,
            kindred=kindred + self.first_row,
            kinship=kinship,
        )
        return shortlist(self.ledger, evidence, self.form.key_topics)

    def recall(self, cases: Sequence[Case], reading: Reading) -> Shortlist:
        note = (self.form.choice, *(repr(replace(case, summary="", text="")) for case in cases))
        if note not in reading.notes:
            chains, horizons = [case.above for case in cases], np.full(len(cases), len(self.ledger))
            marks = self.form.marks(cases, chains)
            alike = self.alike(np.array([case.at for case in cases]), marks, reading)
            fitted, regressed = alike @ self.kernel.pull, self.regression(marks, reading.vectors)
            reading.notes[note] = self.shortlist(cases, chains, marks, reading, alike, fitted, regressed, horizons)
        listed: Shortlist = reading.notes[note]
        return listed


@dataclass
class Chooser:
    memory: Memory
    judge: Judge
    importances: dict[str, float]

    @classmethod
    def fit(
        cls, choice: Choice, cases: Sequence[Case], names: Mapping[int, str], library: Library, past: Reading
    ) -> Self:
        memory, listed, right = rehearse(choice, cases, names, library, past)
        judge = Judge.fit(listed, right)
        return cls(memory, judge, judge.importances(listed, right))

    def rank(self, cases: Sequence[Case], reading: Reading) -> list[Ranking]:
        listed = self.memory.recall(cases, reading)
        places, chances = largest(self.judge(listed), listed.labels.shape[1])
        ids = self.memory.ledger.labels[np.take_along_axis(listed.labels, places, 1)]
        rows = zip(ids.tolist(), chances.tolist(), strict=True)
        return [[(pk, chance) for pk, chance in zip(*row, strict=True) if chance > 0] for row in rows]

    def updated(self, documents: Array, cases: Sequence[Case]) -> Self:
        form = self.memory.form
        made = decided(form.choice, cases)
        ledger = self.memory.ledger.updated(documents, made.entries, form.keys(form.marks(made.cases, made.chains)))
        return replace(self, memory=replace(self.memory, ledger=ledger))


def rehearse(
    choice: Choice, cases: Sequence[Case], names: Mapping[int, str], library: Library, past: Reading
) -> tuple[Memory, Shortlist, Array]:
    """Build the memory, and ask it each recent question as it stood before the answer was known."""
    made = decided(choice, cases)
    made = Decided(made.cases[-MOST_DECISIONS:], made.chains[-MOST_DECISIONS:], made.entries[-MOST_DECISIONS:])
    if len(set(made.entries.document.tolist())) < FEWEST_DECISIONS:
        raise NotApplicable("too few decisions")
    labels, chosen = np.unique(made.entries.label, return_inverse=True)
    first = max(len(chosen) - (WINDOW if len(labels) > 1 else ONE_ANSWER_WINDOW), 0)
    form = form_for(choice, choose_columns(made.cases[first:]))
    marks, texts = form.marks(made.cases, made.chains), library.places(made.entries.document[first:])
    points = Points(made.entries.at[first:], marks[first:], past.likeness[np.ix_(texts, texts)])
    kernel = Kernel.prepare(points, chosen[first:])
    form.pair_up(kernel.weights[1:])
    named = library.close_weighting(count_terms([names.get(pk, "") for pk in labels.tolist()], detailed=True))
    namesakes = (named[kernel.labels] @ named[kernel.labels].T).toarray()
    np.fill_diagonal(namesakes, 0)
    ledger = Ledger.of(made.entries, form.keys(marks))
    regression = Regression.untaught(marks[-MOST_LESSONS:], past.vectors[texts], len(kernel.labels))
    memory = Memory(form, ledger, kernel, first, texts, named.T.tocsr(), namesakes, regression)
    replay = kernel.fit(points, chosen[first:])
    del points
    listed, right = _replayed(memory, made, marks, replay, past)
    memory.ledger = memory.ledger.trimmed()
    return memory, listed, right


def _replayed(
    memory: Memory, made: Decided, all_marks: Array, replay: Replay, past: Reading
) -> tuple[Shortlist, Array]:
    first, random = memory.first_row, np.random.default_rng(0)
    entries, cases, chains = made.entries[first:], made.cases[first:], made.chains[first:]
    answers: dict[tuple[int, Chain], list[int]] = {}
    for row, (case, above) in enumerate(zip(cases, chains, strict=True)):
        answers.setdefault((case.id, above), []).append(row)
    # A step starts between two documents, so that no decision on a card is known before another on the same card.
    starts = np.flatnonzero(np.diff(entries.document, prepend=-1))
    cuts = np.unique(starts[(np.linspace(WARM_UP, 1, STEPS, endpoint=False) * len(starts)).astype(int).clip(1)])
    rows = np.array([same[0] for same in answers.values() if same[0] >= cuts[0]])
    stops, own = (edges[np.searchsorted(edges, rows, "right") - 1] for edges in (cuts, starts))
    horizons = first + np.where(random.random(len(rows)) < STALE, stops, own)

    marks = all_marks[first + rows]
    fitted = np.vstack([replay.of_rows(rows[stops == stop], stop) for stop in cuts])
    blanked = np.flatnonzero(random.random(len(rows)) < HALF_FILLED)
    if (width := len(memory.form.fields)) and len(blanked):
        kept = random.random((len(blanked), width)) < random.random((len(blanked), 1)) * 0.7
        marks[blanked, :width] = np.where(kept, marks[blanked, :width], empty_marks(memory.form.fields))
        likeness = past.likeness[np.ix_(memory.texts[rows[blanked]], memory.texts)]
        replay.matrix[rows[blanked]] = memory.kernel.between(
            Points(entries.at[rows[blanked]], marks[blanked], likeness)
        )
        fitted[blanked] = replay.of_others(replay.matrix[rows[blanked]], stops[blanked])
    # Its room is needed for the signals.
    del replay.factor

    regressed = np.zeros_like(fitted)
    for stop in _teaching(memory, all_marks, past, cuts):
        due = np.flatnonzero(stops == stop)
        regressed[due] = memory.regression(marks[due], past.vectors[memory.texts[rows[due]]])

    parts = []
    for part in slices(len(rows), 128):
        asked = rows[part]
        known = replay.matrix[asked] * (np.arange(len(entries)) < stops[part, None])
        questions = [cases[row] for row in asked], [chains[row] for row in asked], marks[part]
        reading = past[memory.texts[asked]]
        parts.append(memory.shortlist(*questions, reading, known, fitted[part], regressed[part], horizons[part]))
    arrays = ("labels", "real", "signals", "extra", "familiarity")
    joined: dict[str, Any] = {name: np.concatenate([getattr(one, name) for one in parts]) for name in arrays}
    listed, chosen = replace(parts[0], **joined), memory.ledger.chosen[first:]
    right = [
        (labels[:, None] == chosen[answers[cases[row].id, chains[row]]]).any(1)
        for row, labels in zip(rows, listed.labels, strict=True)
    ]
    return listed, np.array(right) & listed.real


def _teaching(memory: Memory, marks: Array, past: Reading, cuts: Array) -> Iterator[int]:
    """Teach the regression in order, pausing at each cut."""
    first, regression, chosen = memory.first_row, memory.regression, memory.ledger.chosen
    # Decisions before the kernel's window are read without their texts.
    texts, squares = np.r_[np.full(first, -1), memory.texts], np.zeros(len(regression.features), np.float32)
    taught = max(len(marks) - MOST_LESSONS, 0)
    for stop in [*cuts.tolist(), len(memory.texts)]:
        for rows in np.array_split(np.arange(taught, first + stop), (first + stop - taught) // 2000 + 1):
            regression.learn(
                marks[rows], past.vectors[texts[rows]], chosen[rows, None] == memory.kernel.labels, squares
            )
        taught = first + stop
        yield stop
