"""Why a candidate was suggested. The words are the question's own, never those of another document."""

import numpy as np

from dms.text.query import SERVICE_WORDS
from dms.text.words import words
from recommender.learning.cases import Case
from recommender.learning.chooser import Chooser
from recommender.learning.library import Library, Reading
from recommender.learning.marks import marked
from recommender.learning.terms import term_of, text_of

MOST_WORDS, MOST_TOPICS = 5, 3
SHORTEST_WORD = 3
LEAST_CLOSENESS = 0.1
# A topic is a reason when the odds fall by this factor without it.
LEAST_FALL = 1.05


def telling_words(chooser: Chooser, library: Library, case: Case, reading: Reading, label: int) -> list[str]:
    """The words that pull the kernel towards `label` the most."""
    memory = chooser.memory
    columns = np.flatnonzero(memory.ledger.labels[memory.kernel.labels] == label)
    if "words" not in reading.notes:
        found = {term_of(word): word for word in reversed(words(text_of(case))) if _may_tell(word)}
        weight = dict(zip(reading.vectors.indices.tolist(), reading.vectors.data.tolist(), strict=True))
        weights = np.array([weight.get(term, 0) for term in found])
        reading.notes["words"] = list(found.values()), weights, library.close_index[np.array(list(found), int)]
    written, weights, texts = reading.notes["words"]
    if not (len(columns) and written and memory.kernel.weights[0]):
        return []
    pull = memory.kernel.pull[:, columns[0]] * memory.ledger.stands[memory.first_row :][: len(memory.texts)]
    by_text = np.bincount(memory.texts, pull, len(library.close_ids) + 1)[:-1]
    pulls = (texts @ by_text.astype(np.float32)) * weights
    return [written[at] for at in np.argsort(-pulls)[:MOST_WORDS] if pulls[at] > max(pulls.max(), 0) / 5]


def _may_tell(word: str) -> bool:
    return len(word) >= SHORTEST_WORD and word not in SERVICE_WORDS


def telling_topics(chooser: Chooser, case: Case, reading: Reading, label: int) -> list[str]:
    """The fields and other signals without which `label` would lose the most."""
    listed = chooser.memory.recall([case], reading)
    is_label = chooser.memory.ledger.labels[listed.labels] == label

    def odds(share: float) -> float:
        return (share + 1e-6) / (1 - share + 1e-6)

    empty = {name for name in chooser.memory.form.fields if not marked(case).get(name)}
    whole = odds(chooser.judge.shares(listed.signals, listed.real)[is_label].sum())
    falls = {
        topic: whole / odds(shares[is_label].sum())
        for topic, shares in chooser.judge.without_each_topic(listed, slice(1))
        if topic not in empty
    }
    return [
        topic for topic in sorted(falls, key=lambda topic: -falls[topic])[:MOST_TOPICS] if falls[topic] > LEAST_FALL
    ]


def precedents(chooser: Chooser, case: Case, reading: Reading, label: int) -> list[int]:
    """Ids of similar documents on which `label` was chosen, the closest first: by text, or without one by card."""
    memory, ledger = chooser.memory, chooser.memory.ledger
    if text_of(case):
        close = reading.neighbours * (reading.closeness > LEAST_CLOSENESS)
        rows = ledger.on(close, np.array([len(ledger)]))[1]
    else:
        [alike] = memory.alike(np.array([case.at]), memory.form.marks([case], [case.above]), reading)
        rows = memory.first_row + np.argsort(-alike)[: min(np.count_nonzero(alike > alike.max() / 2), 60)]
    found = ledger.entries.document[rows[ledger.entries.label[rows] == label]].tolist()
    return [pk for pk in dict.fromkeys(found) if pk != case.id]
