from contextlib import suppress
from random import Random

import pytest
from django.core.exceptions import ValidationError

from dms.desk.intake import take_in
from dms.history.changes import Conflict
from dms.people.models import Party, operator
from dms.resolutions import assigning, closing, extending, reporting


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_steps_keeps_the_tree_sound(office, on, seed):
    random, parties, actor = Random(seed), list(Party.objects.order_by("id")), operator()
    document = take_in(actor, {"summary": "Письмо"}, parties[:3])
    steps = [
        *[lambda task: assigning.delegate_task(actor, task, assigning.Item(random.sample(parties, 2)))] * 3,
        lambda task: assigning.reassign_task(actor, task, random.choice(parties)),
        lambda task: assigning.hand_over_task(actor, task, random.choice(parties)),
        lambda task: reporting.submit_report(actor, task, "x"),
        lambda task: reporting.accept_report(actor, task),
        lambda task: reporting.return_task(actor, task, "x"),
        lambda task: closing.cancel_task(actor, task, "x"),
        lambda task: extending.extend_term(actor, task, extending.MoreTime("x", days=7)),
    ]
    for _step in range(60):
        live = [task for task in document.tasks.all() if task.unfinished]
        with suppress(Conflict, ValidationError):
            random.choice(steps)(random.choice(live)) if live else assigning.write_resolution(
                actor, document, [assigning.Item(parties[:2])]
            )
        document.refresh_from_db()
        for task in document.tasks.select_related("parent"):
            assert task.unfinished == (task.closed_at is None)
            if task.unfinished:
                assert document.state == "open"
                assert task.due_on <= (task.parent or document).due_on
                assert not task.parent or (task.parent.unfinished and task.author_id == task.parent.appointed_id)
