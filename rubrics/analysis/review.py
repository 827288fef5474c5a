"""The review: all five searches, the cost rule, and one ranking."""

from dataclasses import dataclass

from rubrics.analysis.archive import Array
from rubrics.analysis.findings import Field, Finding, Rules
from rubrics.analysis.junction import junctions
from rubrics.analysis.merge import merges
from rubrics.analysis.new import new_subjects
from rubrics.analysis.retire import retirements
from rubrics.analysis.split import splits

LEAST_CERTAINTY = 0.5
# A saving of this many minutes earns half of the part of the strength that depends on saving.
FAIR_SAVING = 300
SAVING_PART = 0.2


@dataclass(frozen=True)
class Proposal:
    finding: Finding
    # The paper's K1 and K2, and the minutes of work that the change is expected to save on them.
    misfiled: float
    hard: float
    saving: float

    @property
    def strength(self) -> float:
        """From 0 to 1. Being right comes first: a large saving does not make up for weak evidence."""
        return self.finding.certainty * (1 - SAVING_PART * FAIR_SAVING / (FAIR_SAVING + self.saving))


def gain(misfiled: float, hard: float, rules: Rules) -> float:
    """The two sides of the cost rule, K1*C1 + K2*C2 > (K1 + K2)*C3, as a difference."""
    return misfiled * rules.misfiling_cost + hard * rules.hard_answer_cost - (misfiled + hard) * rules.handling_cost


def review(field: Field, was_hard: Array) -> list[Proposal]:
    """The changes worth making, strongest first. `was_hard` marks the documents that were hard to answer."""
    if not len(field.archive):
        return []
    findings = [found for search in (junctions, splits, retirements, merges) for found in search(field)]
    between = {row for found in findings if found.change == "junction" for row in found.rows.tolist()}
    findings += [new for new in new_subjects(field) if len(between & set(new.rows.tolist())) < len(new.rows) / 2]
    dying = {found.rubrics for found in findings if found.change == "retire"}
    proposals = []
    for found in findings:
        hard = 0 if found.change == "retire" else found.affected * float(was_hard[found.rows].mean())
        saving = found.certainty * gain(found.affected - hard, hard, field.rules)
        pointless = found.change == "split" and found.rubrics in dying
        if found.certainty >= LEAST_CERTAINTY and saving > 0 and not pointless:
            proposals.append(Proposal(found, found.affected - hard, hard, saving))
    return sorted(proposals, key=lambda proposal: -proposal.strength)
