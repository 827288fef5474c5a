"""Time, double clicks, and what holds of every step."""

from datetime import timedelta

from dms.documents.models import Document
from dms.history.models import Event
from dms.resolutions.models import Task
from tests.invariants.simulation import NotNow, invariant, step


@step(6)
def wait(office):
    def let_days_pass(_actor, days):
        office.clock.shift(timedelta(days))

    office.do(None, let_days_pass, office.pick([1, 1, 2, 3, 5, 14]))


@step(4)
def do_it_again(office):
    """With what the first attempt was given, now out of date."""
    last = office.deed
    if last.refusal or last.actor not in office.now.users():
        raise NotNow
    office.do(last.actor, last.action, *last.arguments, **last.options)
    office.deed.repeated = True


@invariant
def a_refusal_changes_nothing(office):
    assert not (office.deed.refusal and office.now.differs(office.before))


@invariant
def a_change_is_in_the_history_and_what_was_typed_is_kept(office):
    events = list(Event.objects.filter(pk__gt=office.memory.get("last event", 0)).values_list("id", "details"))
    assert events or not office.now.differs(office.before, Document, Task), "History has no row for this change"
    if events:
        office.memory["last event"] = events[-1][0]
    if office.deed.typed and not office.deed.refusal and office.now.differs(office.before):
        stored = f"{office.now.text()} {events}"
        assert [text for text in office.deed.typed if text not in stored] == []
