"""Which case file a document probably belongs in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dms.archive.models import CaseFile, index_key
from dms.archive.selectors import open_cases
from dms.documents.models import Document

SHOWN = 3
LIKELY = 0.5

Provider = Callable[[Sequence[Document]], list[dict[str, float]]]
"""For each document, probabilities by `CaseFile.key`, which stays the same from year to year."""

# The recommender adds its own in `AppConfig.ready`.
PROVIDERS: list[Provider] = []


@dataclass(frozen=True)
class Suggestion:
    case: CaseFile
    probability: float


def suggest_cases(documents: Sequence[Document]) -> list[list[Suggestion]]:
    """For each document, open case files of its own year, best first. An index named on its card settles it."""
    cases = {(case.year, case.key): case for case in open_cases().filter(year__in={one.year for one in documents})}
    learned = PROVIDERS[0](documents) if PROVIDERS and cases else [{} for _one in documents]
    suggested = []
    for document, chances in zip(documents, learned, strict=True):
        if (document.year, named := index_key(document.case_index)) in cases:
            chances = {named: 1.0}
        keys = sorted((key for key in chances if (document.year, key) in cases), key=lambda key: -chances[key])
        suggested.append([Suggestion(cases[document.year, key], chances[key]) for key in keys[:SHOWN]])
    return suggested


def likely_case(suggestions: Sequence[Suggestion]) -> CaseFile | None:
    """The one to fill in beforehand, if it is more likely right than wrong."""
    return suggestions[0].case if suggestions and suggestions[0].probability >= LIKELY else None
