"""Retirement: a silence that the rubric's past makes improbable."""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtr

from rubrics.analysis.findings import Finding, RubricField, certainty

# One stray letter for this many of the past does not keep a rubric alive.
DOCUMENTS_A_STRAY = 25
MOST_STRAYS = 3
CHANCE_OF_A_FALSE_ALARM = 0.002


def _mistakes_invited(field: RubricField, rubric: int) -> float:
    """How many recent documents could be expected to land in the rubric by mistake."""
    memberships = field.memberships
    return max(float(memberships.degrees[field.recent][memberships.nearest[field.recent] == rubric].sum()), 1)


def retirements(field: RubricField) -> Iterator[Finding]:
    archive, rules = field.archive, field.rules
    # Time is counted in filed documents, so that a lull in the whole office retires nothing.
    clock = np.cumsum(np.diff(archive.filed.indptr) > 0)
    needed = np.log10(max(field.changeable.sum(), 1) / CHANCE_OF_A_FALSE_ALARM)
    for rubric in np.flatnonzero(field.changeable).tolist():
        filed = archive.members[rubric]
        for strays in range(min(len(filed) // DOCUMENTS_A_STRAY, MOST_STRAYS) + 1):
            rows = filed[: len(filed) - strays]
            if len(rows) < rules.fewest_documents:
                break
            quiet = archive.at[np.searchsorted(clock, clock[-1])] - archive.at[rows[-1]]
            # A season comes round within `quiet_days`; a longer cycle shows as earlier pauses.
            if quiet < max(rules.quiet_days, 1.2 * np.diff(archive.at[rows]).max()):
                continue
            before, since = clock[rows[-1]] - clock[rows[0]], clock[-1] - clock[rows[-1]]
            surprise = -np.log10(max(bdtr(strays, len(filed) - 2, since / (before + since)), 1e-300))
            if surprise >= needed:
                expected = (len(rows) - 1) * since / before
                facts = {"quiet_days": round(quiet), "expected": round(expected), "strays": strays}
                sure = certainty(surprise, needed - 1, needed + 1)
                yield Finding("retire", (rubric,), (filed[::-1],), sure, _mistakes_invited(field, rubric), facts)
                break
