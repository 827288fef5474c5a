from contextlib import suppress
from random import Random

import pytest
from django.core.exceptions import ValidationError

from dms.db.transaction import Conflict
from dms.desk.actions.cards import register_and_assign
from dms.people.models import Party, operator
from dms.resolutions.actions import assignments, closing, extensions, reassignment, reports


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_steps_keeps_the_tree_sound(office, on, seed):
    random, parties, actor = Random(seed), list(Party.objects.order_by("id")), operator()
    document = register_and_assign(actor, {"summary": "Письмо"}, parties[:3])
    steps = [
        *[lambda task: assignments.delegate_task(actor, task, assignments.Item(random.sample(parties, 2)))] * 3,
        lambda task: reassignment.reassign_task(actor, task, random.choice(parties)),
        lambda task: reassignment.hand_over_task(actor, task, random.choice(parties)),
        lambda task: reports.submit_report(actor, task, "x"),
        lambda task: reports.accept_report(actor, task),
        lambda task: reports.return_task(actor, task, "x"),
        lambda task: closing.cancel_task(actor, task, "x"),
        lambda task: extensions.extend_deadline(actor, task, extensions.MoreTime("x", days=7)),
    ]
    for _step in range(60):
        live = [task for task in document.tasks.all() if task.unfinished]
        with suppress(Conflict, ValidationError):
            random.choice(steps)(random.choice(live)) if live else assignments.write_resolution(
                actor, document, [assignments.Item(parties[:2])]
            )
        document.refresh_from_db()
        for task in document.tasks.select_related("parent"):
            assert task.unfinished == (task.closed_at is None)
            if task.unfinished:
                assert document.state == "open"
                assert task.due_on <= (task.parent or document).due_on
                assert not task.parent or (task.parent.unfinished and task.author_id == task.parent.appointed_id)
