from dataclasses import replace

import numpy as np

from dms.desk.actions.cards import register_and_assign
from recommender.learning.config import CONFIG
from recommender.learning.features import text_index
from recommender.learning.features.terms import AbridgedCase, abridged
from recommender.training import pipeline


def test_abridging_old_cases_leaves_the_index_as_their_whole_texts_give_it(office, monkeypatch):
    for module in (pipeline, text_index):
        monkeypatch.setattr(module, "CONFIG", replace(CONFIG, text=replace(CONFIG.text, detailed_documents=2)))
    for summary in ("Ямы на дороге", "Течёт крыша", "Ямы во дворе", "Крыша школы", "Фонарь во дворе"):
        register_and_assign(office.clerk, {"summary": summary, "text": "Прошу принять меры. " * 100 + summary})
    whole, short = (pipeline._newest_cases([], shrink) for shrink in (lambda case: case, abridged))
    assert [isinstance(case, AbridgedCase) for case in short] == [True, True, True, False, False]
    expected, found = map(text_index.TextIndex.fit, (whole, short))
    assert found.digests.tolist() == expected.digests.tolist()
    assert found.lemmas.trained.nnz and (found.lemmas.trained != expected.lemmas.trained).nnz == 0
    assert np.array_equal(found.encode(whole).similarity, expected.encode(whole).similarity)
