"""A document's resolutions and tasks as plain data. Its people are names in a file, and ids when stored."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.exchange.limits import LONGEST_ID
from dms.exchange.readers.dates import parse_day, parse_moment
from dms.resolutions.models import MOST_TASK_LEVELS, MOST_TASKS, Task
from dms.text.names import clean, one_line

Node = dict[str, Any]


class Tree(TypedDict):
    """A task names its `resolution`, its `parent` and the task that it `replaces` by position in these lists."""

    resolutions: list[Node]
    tasks: list[Node]


BLANK_RESOLUTION: Node = {"author": None, "created_at": None, "text": ""}
BLANK_TASK: Node = {
    "resolution": 0,
    "parent": None,
    "replaces": None,
    "item": 1,
    "role": "lead",
    "state": "open",
    "text": "",
    **dict.fromkeys(["author", "appointed", "executor", "created_at", "due_on", "completed_at", "closed_at"]),
    "reason": "",
    "external_id": "",
}
PEOPLE = ("author", "appointed", "executor")
TIMES = ("created_at", "completed_at", "closed_at", "due_on")
TASK_STATES = {"open": "open", "completed": "done", "archived": "archived", "annulled": "cancelled"}
WITHDRAWN = (Task.State.CANCELLED.value, Task.State.REPLACED.value)


def converted(tree: Tree, person: Callable[[Any], Any], time: Callable[[Any], Any]) -> Tree:
    def convert(node: Node) -> Node:
        people = {name: person(node[name]) for name in PEOPLE if node.get(name)}
        return node | people | {name: time(node[name]) for name in TIMES if node.get(name)}

    return {"resolutions": list(map(convert, tree["resolutions"])), "tasks": list(map(convert, tree["tasks"]))}


def people_of(tree: Tree) -> list[Any]:
    return [node[name] for node in tree["resolutions"] + tree["tasks"] for name in PEOPLE if node.get(name)]


def plain_tree(chains: Iterable[Sequence[Any]], card: dict[str, Any]) -> Tree:
    """The tree that the `executors` column stands for: every task begins and ends with its card."""
    begun, ended = card["registered_at"], card.get("completed_at")
    shared = BLANK_TASK | {"state": TASK_STATES[card["card_state"]], "created_at": begun, "due_on": card.get("due_on")}
    shared |= {"completed_at": ended, "closed_at": ended}
    tasks: list[Node] = []
    below: dict[int | None, dict[Any, int]] = {}
    for chain in chains:
        parent = author = None
        for party in chain:
            siblings = below.setdefault(parent, {})
            if party not in siblings:
                role = "co" if siblings else "lead"
                siblings[party] = len(tasks)
                tasks.append(shared | {"parent": parent, "role": role, "author": author, "appointed": party})
            parent, author = siblings[party], party
    return {"resolutions": [BLANK_RESOLUTION | {"created_at": begun}] if tasks else [], "tasks": tasks}


def chains_of(tree: Tree) -> list[list[Any]]:
    """Every path from the top of the tree to a leaf, the lead's first, without withdrawn tasks."""
    below: dict[int | None, list[tuple[int, Node]]] = {}
    for position, task in enumerate(tree["tasks"]):
        if task["state"] not in WITHDRAWN:
            below.setdefault(task["parent"], []).append((position, task))
    chains: list[list[Any]] = []
    waiting: list[tuple[int | None, list[Any]]] = [(None, [])]
    while waiting:
        above, path = waiting.pop()
        if above in below:
            children = sorted(below[above], key=lambda child: child[1]["role"] != "lead")
            waiting += [(position, [*path, task["appointed"]]) for position, task in reversed(children)]
        elif path:
            chains.append(path)
    return chains


def levels_of(tree: Tree) -> list[int]:
    tasks, levels = tree["tasks"], []
    for task in tasks:
        level = 1
        while task["parent"] is not None:
            task, level = tasks[task["parent"]], level + 1
            if level > MOST_TASK_LEVELS:
                raise too_many_tasks()
        levels.append(level)
    return levels


def too_many_tasks() -> ValidationError:
    message = _("A document may have at most %(tasks)d tasks on %(levels)d levels.")
    return ValidationError(message % {"tasks": MOST_TASKS, "levels": MOST_TASK_LEVELS})


def tree_cell(tree: Tree) -> str:
    def brief(nodes: list[Node], blank: Node) -> list[Node]:
        return [{name: value for name, value in node.items() if value != blank[name]} for node in nodes]

    parts = {"resolutions": brief(tree["resolutions"], BLANK_RESOLUTION), "tasks": brief(tree["tasks"], BLANK_TASK)}
    return json.dumps(parts, ensure_ascii=False)


def parse_tree(cell: str) -> Tree | None:
    if not cell.strip():
        return None
    try:
        parts = json.loads(cell)
        resolutions = [_node(given, BLANK_RESOLUTION) for given in parts["resolutions"]]
        tasks = [_node(given, BLANK_TASK) for given in parts["tasks"]]
        if not all(_is_valid(task, len(resolutions), len(tasks)) for task in tasks):
            raise ValueError
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise ValidationError(_("The task tree is damaged. Empty the cell to import the executors alone.")) from None
    if len(tasks) > MOST_TASKS:
        raise too_many_tasks()
    tree: Tree = {"resolutions": resolutions, "tasks": tasks}
    levels_of(tree)
    return tree


def _node(given: Node, blank: Node) -> Node:
    readers: dict[str, Callable[[str], Any]] = dict.fromkeys(TIMES, parse_moment) | {"due_on": parse_day}
    readers |= dict.fromkeys([*PEOPLE, "external_id"], one_line) | dict.fromkeys(["text", "reason"], clean)
    node = blank | {name: readers[name](value) if name in readers else value for name, value in given.items()}
    if node.keys() != blank.keys() or not node["created_at"]:
        raise ValueError
    return node


def _is_valid(task: Node, resolutions: int, tasks: int) -> bool:
    def within(value: Any, end: int) -> bool:
        return type(value) is int and 0 <= value < end

    return (
        bool(task["appointed"])
        and len(task["external_id"]) <= LONGEST_ID
        and within(task["resolution"], resolutions)
        and within(task["item"], MOST_TASKS)
        and all(task[link] is None or within(task[link], tasks) for link in ("parent", "replaces"))
        and task["role"] in Task.Role.values
        and task["state"] in Task.State.values
    )
