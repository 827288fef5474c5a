"""The review: all five searches, the cost rule, and one ranking."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array
from rubrics.analysis.detectors.junction import junctions
from rubrics.analysis.detectors.merge import merges
from rubrics.analysis.detectors.new import new_subjects
from rubrics.analysis.detectors.paper import paper_findings
from rubrics.analysis.detectors.retire import retirements
from rubrics.analysis.detectors.split import splits
from rubrics.analysis.findings import Finding, RubricField, Rules

LEAST_CERTAINTY = 0.5
# A saving of this many minutes earns half of the part of the strength that depends on saving.
FAIR_SAVING = 300
SAVING_PART = 0.2
# Each further finding of a kind keeps this much of its strength, so that many of one kind do not bury the others.
REPEAT_DISCOUNT = 0.93


@dataclass
class CostedFinding:
    finding: Finding
    # The paper's K1 and K2, and the minutes of work that the change is expected to save on them.
    misfiled: float
    hard: float
    saving: float
    # From 0 to 1. Being right comes first: a large saving does not make up for weak evidence.
    strength: float


def gain(misfiled: float, hard: float, rules: Rules) -> float:
    """The two sides of the cost rule, K1*C1 + K2*C2 > (K1 + K2)*C3, as a difference."""
    return misfiled * rules.misfiling_cost + hard * rules.hard_answer_cost - (misfiled + hard) * rules.handling_cost


def _own_findings(field: RubricField) -> list[Finding]:
    """The same documents can look like a junction, a new subject and half of a split. The first of these wins."""
    found = [*retirements(field), *merges(field)]
    dying = {one.rubrics for one in found if one.change == "retire"}
    explained = np.zeros(len(field.archive), bool)
    for search in (junctions, new_subjects, splits):
        fresh = [one for one in search(field) if all(explained[rows].mean() < 0.5 for rows in one.groups)]
        for one in fresh:
            explained[one.rows] = True
        found += [one for one in fresh if one.rubrics not in dying]
    return found


def review(field: RubricField, was_hard: Array) -> list[CostedFinding]:
    """The changes worth making, strongest first. `was_hard` marks the documents that were hard to answer."""
    if not len(field.archive):
        return []
    costed = []
    for found in (paper_findings if field.rules.method == "paper" else _own_findings)(field):
        hard = 0 if found.change == "retire" else found.affected * float(was_hard[found.rows].mean())
        saving = found.certainty * gain(found.affected - hard, hard, field.rules)
        if found.certainty >= LEAST_CERTAINTY and saving > 0:
            strength = found.certainty * (1 - SAVING_PART * FAIR_SAVING / (FAIR_SAVING + saving))
            costed.append(CostedFinding(found, found.affected - hard, hard, saving, strength))
    seen: Counter[str] = Counter()
    for one in sorted(costed, key=lambda one: -one.strength):
        one.strength *= REPEAT_DISCOUNT ** seen[one.finding.change]
        seen[one.finding.change] += 1
    return sorted(costed, key=lambda one: -one.strength)
