import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dms.text.words import words
from recommender.learning.cases import Case, History, NotApplicable
from rubrics.ontology.profiles import packed, unpacked
from rubrics.ontology.semantics.classes import INHERITED, NO_MATCH, TIE, Classifier, draft_definition
from rubrics.ontology.semantics.degrees import MOST_IN_SCHEME, ConceptTerms, Degrees, Indexer
from rubrics.ontology.semantics.drafting import Corpus
from rubrics.ontology.semantics.graph import Hierarchy
from rubrics.ontology.semantics.levels import LEVELS, level_of
from rubrics.ontology.semantics.methods import fit_ontology, fit_term_frequency
from rubrics.ontology.semantics.terms import term, weighted_terms
from rubrics.ontology.semantics.vectors import Statistics

NO_STATISTICS = Statistics(0, {})


def degrees(*documents):
    items = [(row, *item) for row, document in enumerate(documents) for item in document.items()]
    rows, concepts, values = np.array(items).reshape(-1, 3).T
    return Degrees(len(documents), rows.astype(int), concepts.astype(int), values)


def found(senses, text, **options):
    result = Indexer(senses, NO_STATISTICS, **options).degrees([words(text)])
    return dict(zip(result.concepts.tolist(), result.values.tolist(), strict=True))


@pytest.mark.parametrize("by_distance", [False, True])
def test_a_concepts_own_context_scores_one_and_a_stranger_nothing(by_distance):
    senses = [ConceptTerms(7, "", weighted_terms(["Дороги"], {"асфальт": 0.5}))]
    assert found(senses, "асфальт на дорогах", by_distance=by_distance) == {7: 1}
    assert found(senses, "нет отопления", by_distance=by_distance) == {}
    assert found(senses, "", by_distance=by_distance) == {}


def test_the_distance_formula_is_one_minus_half_the_summed_differences():
    indexer = Indexer([ConceptTerms(1, "", {"яма": 3, "асфальт": 1})], NO_STATISTICS, by_distance=True)
    differences = abs(0.75 - 0.5) + abs(0.25 - 0) + abs(0 - 0.5)
    assert indexer.matches([["яма", "двор"]]).toarray()[0, 0] == pytest.approx(1 - differences / 2)


def test_a_phrase_counts_only_whole_and_in_any_case():
    senses = [ConceptTerms(1, "", weighted_terms(["Уличное освещение (город)"], {}))]
    assert found(senses, "Нет уличного освещения") == {1: 1}
    assert found(senses, "Освещение в уличном кафе") == {}


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("Яма", "ямы", {1: 1}),
        ("Ямы", "в яме", {1: 1}),
        ("Городские парки", "городской парк", {1: 1}),
        ("Сталь", "стал", {}),
    ],
)
def test_a_label_is_found_in_forms_that_look_like_another_word(label, text, expected):
    assert found([ConceptTerms(1, "", weighted_terms([label], {}))], text) == expected


def test_a_weight_of_zero_silences_a_label():
    assert weighted_terms(["Программы", "ПО"], {"по": 0}).keys() == {"программа"}


def test_a_passing_word_in_a_long_text_is_low():
    text = "дорога " + " ".join(f"w{number}" for number in range(900))
    assert level_of(found([ConceptTerms(1, "", {"дорога": 1})], text)[1]) == "low"


def test_concepts_compete_only_within_their_scheme():
    strong = ConceptTerms(1, "a", {"яма": 1})
    assert found([strong, ConceptTerms(2, "a", {"яма": 0.5})], "яма") == {1: 1, 2: 0.5}
    assert found([strong, ConceptTerms(2, "b", {"яма": 0.5})], "яма") == {1: 1, 2: 1}


def test_only_the_strongest_concepts_are_kept():
    senses = [ConceptTerms(number, "", {"яма": 1 + number / 100}) for number in range(1, 31)]
    assert set(found(senses, "яма")) == set(range(31 - MOST_IN_SCHEME, 31))


def test_a_border_belongs_to_the_higher_label():
    classifier = Classifier({1: {5: "high"}, 2: {5: "middle"}, 3: {5: "low"}}, Hierarchy(), soft=False)
    documents = degrees({5: 0.7}, {5: 0.6999}, {5: 0.5}, {5: 0.4999}, {})
    assert classifier.classify(unpacked(packed(documents))).tolist() == [1, 2, 2, 3, NO_MATCH]


def test_soft_borders_settle_a_crisp_tie_and_forgive_a_near_miss():
    classes, documents = {1: {5: "high"}, 2: {6: "high"}}, degrees({5: 0.9, 6: 1}, {5: 0.68}, {5: 1, 6: 1}, {5: 0.3})
    assert Classifier(classes, Hierarchy(), soft=False).classify(documents).tolist() == [TIE, NO_MATCH, TIE, NO_MATCH]
    assert Classifier(classes, Hierarchy(), soft=True).classify(documents).tolist() == [2, 1, TIE, NO_MATCH]


CONCEPTS = st.integers(1, 6)


@given(
    documents=st.lists(st.dictionaries(CONCEPTS, st.sampled_from([0.2, 0.5, 0.6, 0.7, 1.0])), min_size=1, max_size=5),
    classes=st.dictionaries(st.integers(1, 4), st.dictionaries(CONCEPTS, st.sampled_from(LEVELS), min_size=1)),
    pairs=st.lists(st.tuples(CONCEPTS, CONCEPTS), max_size=4),
)
def test_the_crisp_score_is_a_point_for_each_concept_within_its_label(documents, classes, pairs):
    tree = Hierarchy(pairs)

    def fits(document, concept, level):
        degree = max([document.get(concept, 0), *(document.get(one, 0) * INHERITED for one in tree.below(concept))])
        return degree > 0 and level_of(degree) == level

    expected = [[sum(fits(one, *asked) for asked in rule.items()) for rule in classes.values()] for one in documents]
    assert Classifier(classes, tree, soft=False).scores(degrees(*documents)).toarray().tolist() == expected


def test_a_draft_takes_what_sets_the_examples_apart():
    examples = degrees({1: 1, 2: 0.6, 3: 0.9, 4: 1}, {1: 0.8, 2: 0.6, 3: 0.9}, {1: 0.9, 2: 0.6, 3: 0.9})
    assert draft_definition(examples, degrees({3: 0.9}, {3: 1})) == {1: "high", 2: "middle"}


def test_drafted_wordings_lead_back_to_their_terms():
    corpus = Corpus([words("данные стали лучше, universities agreed, мыла больше")] * 2)
    assert len(corpus.terms) == 7
    assert list(map(term, corpus.wordings)) == corpus.terms


@pytest.mark.parametrize("fit", [fit_ontology, fit_term_frequency])
def test_methods_learn_from_the_history_and_leave_strangers_unclassified(fit):
    texts = {0: "яма на дороге", 9: "холодные батареи"}
    history = History([Case(summary=text, rubrics=(rubric,)) for rubric, text in texts.items()] * 3)
    rankings = fit("rubric", history)([Case(summary=text) for text in ("батарея", "дороги", "юбилей")])
    assert [[rubric for rubric, _ in ranking] for ranking in rankings] == [[9], [0], []]
    with pytest.raises(NotApplicable):
        fit("kind", history)
