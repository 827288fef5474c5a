"""Writing documents in their stored form. Call these inside a change."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from dms.db.bulk import insert, reserve_ids
from dms.documents.card import value_key
from dms.documents.models import Access, Batch, Body, CustomField, Document, FieldValue, Filing, Journal, Participant
from dms.documents.numbers import issue_numbers
from dms.documents.search.facets import rubric_key
from dms.exchange.importer.open_work import cancel_leavers_tasks, set_appeal_deadlines
from dms.exchange.importer.stored import (
    BODY_FIELDS,
    CARD_FIELDS,
    REFERENCES,
    TIMES,
    CoApplicant,
    Values,
    digests_of,
    tree_of,
    work_columns,
)
from dms.exchange.models import Origin
from dms.exchange.readers.columns import CUSTOM_PREFIX
from dms.exchange.readers.task_trees import Tree, chains_of, levels_of, people_of
from dms.resolutions.models import Resolution, Task, Term

BLANK_CARD: Values = {column: None if column in REFERENCES or column in TIMES else "" for column in CARD_FIELDS}
BLANK_CARD |= {"access": Access.ORDINARY.value, "sheets": None}


@dataclass
class NewDocument:
    values: Values
    year: int
    said: dict[str, int]
    content_key: str


def create_documents(new: Sequence[NewDocument], batch: Batch) -> Sequence[int]:
    ids = reserve_ids(Document, len(new))
    cards = {pk: BLANK_CARD | one.values for pk, one in zip(ids, new, strict=True)}
    _number(zip(cards.values(), (one.year for one in new), strict=True))
    terms = set_appeal_deadlines(cards)
    cancel_leavers_tasks(cards.values())
    trees = {pk: tree_of(card) for pk, card in cards.items()}
    documents, origins = [], []
    for (pk, card), one in zip(cards.items(), new, strict=True):
        card |= work_columns(trees[pk], card) if card.get("task_tree") else {"executors": chains_of(trees[pk])}
        fields = {field: card[column] for column, field in CARD_FIELDS.items()}
        fields |= {"id": pk, "year": one.year, "batch": batch.pk, "rubric_key": rubric_key(card.get("rubrics", ()))}
        documents.append(fields)
        said, wrote = (json.dumps(digests, separators=(",", ":")) for digests in (one.said, digests_of(card)))
        origins.append({"document": pk, "content_key": one.content_key, "said": said, "wrote": wrote})
    insert(Document, documents)
    insert(Origin, origins)
    insert(Body, [{"document": pk, **{name: card.get(name, "") for name in BODY_FIELDS}} for pk, card in cards.items()])
    Term.objects.bulk_create(terms)
    write_related(cards)
    write_trees(trees)
    return ids


def _number(cards: Iterable[tuple[Values, int]]) -> None:
    unnumbered = defaultdict(list)
    for card, year in cards:
        if not card["number"]:
            unnumbered[card["journal"], year].append(card)
    journals = Journal.objects.in_bulk()
    for (journal, year), waiting in unnumbered.items():
        for card, number in zip(waiting, issue_numbers(journals[journal], year, len(waiting)), strict=True):
            card["number"] = number


def write_related(cards: Mapping[int, Values]) -> None:
    """Add the rubrics, people and custom values that these columns hold."""
    fields = {CUSTOM_PREFIX + key: pk for key, pk in CustomField.objects.values_list("key", "id")}
    rows: defaultdict[Any, list[dict[str, Any]]] = defaultdict(list)
    reasons = Participant.Reason
    for pk, card in cards.items():
        results = chain(card.get("rubric_results", ()), repeat(""))
        for rubric, result in zip(card.get("rubrics", ()), results, strict=False):
            rows[Filing].append({"document": pk, "rubric": rubric, "result": result})
        if card.get("registrar"):
            rows[Participant].append({"document": pk, "party": card["registrar"], "reason": reasons.REGISTRAR.value})
        for party in card.get("addressee", ()):
            rows[Participant].append({"document": pk, "party": party, "reason": reasons.ADDRESSEE.value})
        for correspondent in card.get("co_applicants", ()):
            rows[CoApplicant].append({"document": pk, "correspondent": correspondent})
        for column in fields.keys() & card.keys():
            if value := card[column]:
                rows[FieldValue].append(
                    {"document": pk, "field": fields[column], "value": value, "key": value_key(value)}
                )
    for model, related in rows.items():
        insert(model, related)


def write_trees(trees: Mapping[int, Tree]) -> None:
    resolution_ids = iter(reserve_ids(Resolution, sum(len(tree["resolutions"]) for tree in trees.values())))
    task_ids = iter(reserve_ids(Task, sum(len(tree["tasks"]) for tree in trees.values())))
    resolutions, tasks, participants = [], [], []
    work = Participant.Reason.WORK.value
    for pk, tree in trees.items():
        above = [next(resolution_ids) for _node in tree["resolutions"]]
        resolutions += [
            node | {"id": own, "document": pk} for own, node in zip(above, tree["resolutions"], strict=True)
        ]
        ids: dict[int | None, int] = {position: next(task_ids) for position in range(len(tree["tasks"]))}
        for own, node, level in zip(ids.values(), tree["tasks"], levels_of(tree), strict=True):
            links = {"parent": ids.get(node["parent"]), "replaces": ids.get(node["replaces"])}
            tasks.append(
                {**node, **links, "id": own, "document": pk, "resolution": above[node["resolution"]], "level": level}
            )
        participants += [{"document": pk, "party": party, "reason": work} for party in dict.fromkeys(people_of(tree))]
    insert(Resolution, resolutions)
    insert(Task, tasks)
    insert(Participant, participants)
