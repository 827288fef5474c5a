"""A document's columns in the form that they are stored in: ids for names, and times as text in UTC.

Rows are turned into this form to be written, and documents to be compared with rows or exported.
"""

import zlib
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from dms.documents.models import Document, FieldValue, Filing, Journal, Kind, Participant, Rubric, Urgency
from dms.exchange.readers.columns import CUSTOM_PREFIX, DAYS, MOMENTS
from dms.exchange.readers.task_trees import BLANK_RESOLUTION, BLANK_TASK, Tree, chains_of, converted, plain_tree
from dms.people.models import Correspondent, Party
from dms.resolutions.models import Resolution, Task

Values = dict[str, Any]

REFERENCES: dict[str, Any] = {"journal": Journal, "kind": Kind, "urgency": Urgency, "correspondent": Correspondent}
REFERENCES |= dict.fromkeys(["registrar", "operator", "department", "complaint_about"], Party)
LISTS: dict[str, Any] = {"rubrics": Rubric, "addressee": Party, "co_applicants": Correspondent}
TIMES = frozenset([*MOMENTS, *DAYS])
# The columns that are fields of the card itself, and of its body.
CARD_FIELDS = {name: name for name in (*REFERENCES, *MOMENTS, *DAYS, "external_id", "number", "access", "summary")}
CARD_FIELDS |= {name: name for name in ("sender_number", "sender_signer", "sender_email", "sender_phone")}
CARD_FIELDS |= {"delivery": "delivery", "sheets": "sheets", "card_state": "state", "complaint_about": "subject"}
BODY_FIELDS = ("text", "annulment_reason", "dispatch_method")
CoApplicant: Any = Document.co_applicants.through


def stamp(time: date) -> str:
    """Text that both databases take as it is, to the second."""
    if isinstance(time, datetime):
        return time.astimezone(UTC).isoformat(" ", "seconds").removesuffix("+00:00")
    return time.isoformat()


def unstamp(text: str) -> date:
    return datetime.fromisoformat(text + "+00:00") if " " in text else date.fromisoformat(text)


def translated(values: Values, entry: Callable[[Any, Any], Any], time: Callable[[Any], Any]) -> Values:
    """The values with each directory entry passed through `entry(model, value)`, and each time through `time`."""
    result = dict(values)
    for column, value in values.items():
        if not value:
            result[column] = None if column in REFERENCES else value
        elif column in REFERENCES:
            result[column] = entry(REFERENCES[column], value)
        elif column in TIMES:
            result[column] = time(value)
        elif column in LISTS:
            result[column] = list(dict.fromkeys(entry(LISTS[column], one) for one in value))
        elif column == "executors":
            result[column] = [[entry(Party, one) for one in chain] for chain in value]
        elif column == "task_tree":
            result[column] = converted(value, lambda one: entry(Party, one), time)
    return result


def digests_of(values: Mapping[str, Any]) -> dict[str, int]:
    """An empty value has none."""
    return {column: found for column, value in values.items() if (found := digest(value)) is not None}


def digest(value: Any) -> int | None:
    if not value:
        return None
    if isinstance(value, dict):
        # PostgreSQL does not keep the order of a JSON object's keys.
        value = [sorted(node.items()) for node in value["resolutions"] + value["tasks"]]
    return zlib.crc32(str(value).encode())


def tree_of(values: Values) -> Tree:
    return values.get("task_tree") or plain_tree(values.get("executors") or (), values)


def work_columns(tree: Tree, card: Values) -> Values:
    """`task_tree` is given only where the chains of `executors` do not tell the whole of it."""
    chains = chains_of(tree)
    return {"executors": chains, "task_tree": None if tree == plain_tree(chains, card) else tree}


def results_column(results: Sequence[str]) -> list[str]:
    return list(results) if any(results) else []


def read_stored(ids: Sequence[int]) -> dict[int, Values]:
    """Every column of these documents, in a fixed number of queries. A custom column is named by its folded name."""
    fields = CARD_FIELDS | {column: f"body__{column}" for column in BODY_FIELDS}
    cards: dict[int, Values] = {}
    for pk, *found in Document.objects.filter(pk__in=ids).values_list("id", *fields.values()):
        cards[pk] = translated(dict(zip(fields, found, strict=True)), lambda _model, one: one, stamp)
        cards[pk] |= {column: [] for column in (*LISTS, "rubric_results")}
    for pk, rubric, result in Filing.objects.filter(document__in=ids).values_list("document", "rubric", "result"):
        cards[pk]["rubrics"].append(rubric)
        cards[pk]["rubric_results"].append(result)
    addressed = Participant.objects.filter(document__in=ids, reason=Participant.Reason.ADDRESSEE)
    for pk, party in addressed.values_list("document", "party"):
        cards[pk]["addressee"].append(party)
    for pk, one in CoApplicant.objects.filter(document__in=ids).order_by("id").values_list("document", "correspondent"):
        cards[pk]["co_applicants"].append(one)
    for pk, key, value in FieldValue.objects.filter(document__in=ids).values_list("document", "field__key", "value"):
        cards[pk][CUSTOM_PREFIX + key] = value
    for pk, tree in _read_trees(list(cards)).items():
        cards[pk] |= work_columns(tree, cards[pk]) | {"rubric_results": results_column(cards[pk]["rubric_results"])}
    return cards


def _read_trees(ids: Sequence[int]) -> dict[int, Tree]:
    trees: dict[int, Tree] = {pk: {"resolutions": [], "tasks": []} for pk in ids}
    resolutions: dict[int, int] = {}
    tasks: dict[int, int] = {}
    written: Any = (
        Resolution.objects.filter(document__in=ids).order_by("id").values("id", "document", *BLANK_RESOLUTION)
    )
    for node in written:
        siblings = trees[node.pop("document")]["resolutions"]
        resolutions[node.pop("id")] = len(siblings)
        siblings.append(node)
    given: Any = Task.objects.filter(document__in=ids, resolution__lte=max(resolutions, default=0))
    for node in given.values("id", "document", *BLANK_TASK):
        siblings = trees[node.pop("document")]["tasks"]
        tasks[node.pop("id")] = len(siblings)
        siblings.append(node)
    for node in (node for tree in trees.values() for node in tree["tasks"]):
        node["resolution"] = resolutions.get(node["resolution"], 0)
        node["parent"], node["replaces"] = tasks.get(node["parent"]), tasks.get(node["replaces"])
        # Reports are no part of the journal, and without its report a task is simply open.
        node["state"] = Task.State.OPEN.value if node["state"] == Task.State.REPORTED else node["state"]
    return {pk: converted(tree, lambda party: party, stamp) for pk, tree in trees.items()}
