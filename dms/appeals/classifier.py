"""Rubrics and the national classifier of appeals: which code a rubric has, and which it probably should."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from dms.documents.models import Filing, Journal, Rubric
from dms.documents.models.directories import NATIONAL_CODE
from dms.documents.visibility import learnable
from dms.text.stop_words import STOP_WORDS
from dms.text.words import lemmas

OFFERS = 3
SUMMARIES_READ = 5000
# A rubric's name says more than its key words and the summaries filed under it.
NAME_SHARE = 0.7
LEAST_SIMILARITY = 0.12
# So that «дорога» meets «дорожный».
STEM = 4


def question_code(rubric: Rubric) -> str:
    """The fourth group of a classifier entry's code. A section or a theme has zeros there, and is no question."""
    code = rubric.code.split(".")[3] if rubric.locked else ""
    return "" if code == "0000" else code


def national_code(rubric: Rubric) -> str:
    return question_code(rubric) or (question_code(rubric.maps_to) if rubric.maps_to else "")


def classifier_entries() -> QuerySet[Rubric]:
    questions = Rubric.objects.filter(code__regex=rf"^{NATIONAL_CODE.pattern}$").exclude(code__regex=r"^.{15}0000")
    return questions.filter(retired=False)


def unmapped_rubrics() -> list[Rubric]:
    """Those without a national code that an appeal is filed under, or may be."""
    appeals = learnable().filter(journal__in=list(Journal.objects.filter(type=Journal.Type.APPEALS)))
    used = set(Filing.objects.filter(document__in=appeals).order_by().values_list("rubric", flat=True).distinct())
    rubrics = Rubric.objects.select_related("maps_to", "parent").order_by("key", "id")
    rubrics = rubrics.annotate(is_section=Exists(Rubric.objects.filter(parent=OuterRef("pk"))))
    wanted = [one for one in rubrics if one.pk in used or not (one.retired or one.is_section or one.locked)]
    return [one for one in wanted if not national_code(one)]


@dataclass
class Mapping:
    rubric: Rubric
    # The likeliest first.
    offers: list[Rubric]


def offer_mappings(rubrics: Sequence[Rubric]) -> list[Mapping]:
    """By the cosine of TF-IDF vectors: the rubric's name and words against each entry's."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    entries = list(classifier_entries().select_related("parent").order_by("code"))
    described = [f"{one.name} {one.name} {one.keywords} {one.parent.name if one.parent else ''}" for one in entries]
    if not (rubrics and any(map(_terms, described))):
        return [Mapping(rubric, []) for rubric in rubrics]
    vectorizer, summaries = TfidfVectorizer(analyzer=_terms, sublinear_tf=True), _summaries(rubrics)
    targets = vectorizer.fit_transform(described).T
    names = vectorizer.transform([rubric.name for rubric in rubrics])
    words = vectorizer.transform([" ".join([rubric.keywords, *summaries[rubric.pk]]) for rubric in rubrics])
    similarities = ((NAME_SHARE * names + (1 - NAME_SHARE) * words) @ targets).toarray()
    return [
        Mapping(rubric, [entries[at] for at in (-row).argsort(kind="stable")[:OFFERS] if row[at] >= LEAST_SIMILARITY])
        for rubric, row in zip(rubrics, similarities, strict=True)
    ]


def _terms(text: str) -> list[str]:
    words = [word for word in lemmas(text) if word.isalpha() and word not in STOP_WORDS]
    return words + [f"{word[:STEM]}*" for word in words]


def _summaries(rubrics: Sequence[Rubric]) -> defaultdict[int, list[str]]:
    filings = Filing.objects.filter(Exists(learnable().filter(pk=OuterRef("document"))), rubric__in=rubrics)
    found = defaultdict(list)
    for rubric, summary in filings.order_by("-id").values_list("rubric", "document__summary")[:SUMMARIES_READ]:
        found[rubric].append(summary)
    return found
