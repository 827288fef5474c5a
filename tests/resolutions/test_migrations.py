"""Faulty states that an earlier version could store, and their sound neighbours."""

from datetime import date, timedelta
from importlib import import_module

from django.apps import apps
from django.utils import timezone

from dms.db.transaction import change
from dms.desk.actions.cards import close_card, correct_card, register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.actions.completion import mark_completed
from dms.documents.models import Document
from dms.documents.visibility import can_see
from dms.outgoing.actions.dispatch import dispatch
from dms.people.models import Correspondent
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.extensions import MoreTime, extend_deadline
from dms.resolutions.actions.reports import accept_report, submit_report
from dms.resolutions.models import Task
from tests.resolutions.scenes import deadline_of, give, state_of

migration = import_module("dms.resolutions.migrations.0005_closed_from_above")


def test_done_with_no_accepted_report_becomes_closed_unless_it_was_imported_so(office, letter):
    accepted, silent, imported = give(office.manager, letter, office.executor, office.colleague, office.outsider)
    submit_report(office.executor, accepted, "Готово")
    accept_report(office.manager, accepted)
    now = timezone.now()
    Task.objects.update(state="done", completed_at=now, closed_at=now + timedelta(milliseconds=1))
    Task.objects.filter(pk=imported.pk).update(closed_at=now)
    migration.mark_closed_from_above(apps, None)
    assert [state_of(task) for task in (accepted, silent, imported)] == ["done", "closed", "done"]


def test_what_a_cancellation_or_a_third_partys_letter_completed_is_reopened(office, letter, appeal):
    def write_to_a_third_party(document):
        card = {"correspondent": Correspondent.objects.create(name="Теплосеть")}
        dispatch(office.clerk, register_and_assign(office.clerk, card, draft=prepare_reply(office.clerk, document)))

    card = {"summary": "Ещё", "journal": appeal.journal, "correspondent": appeal.correspondent}
    by_hand, answered = register_and_assign(office.clerk, card), register_and_assign(office.clerk, card)
    for document in (appeal, by_hand, answered):
        write_to_a_third_party(document)
    close_card(office.clerk, by_hand, "Отозвано")
    dispatch(office.clerk, register_and_assign(office.clerk, {}, draft=prepare_reply(office.clerk, answered)))
    cancel_task(office.manager, *give(office.manager, letter, office.executor), "Отпало")
    with change():
        mark_completed(office.manager, letter)
        mark_completed(office.clerk, appeal)
        migration.reopen_unfinished(apps, None)
    assert [state_of(one) for one in (letter, appeal, by_hand, answered)] == ["open", "open", "completed", "completed"]


def test_a_lead_follows_a_co_executor_who_was_granted_a_later_day(office, letter):
    lead, co = give(office.manager, letter, office.executor, office.colleague, due_on=date(2027, 3, 19))
    co.extensions.create(document=letter, state="granted", old_due_on=co.due_on, new_due_on=date(2027, 3, 26))
    Task.objects.filter(pk=co.pk).update(due_on=date(2027, 3, 26))
    migration.keep_leads_last(apps, None)
    assert deadline_of(lead) == "26.03"


def test_a_former_executor_loses_a_confidential_card(office, letter):
    _lead, co = give(office.manager, letter, office.executor, office.colleague)
    cancel_task(office.manager, co, "Ошибка")
    Document.objects.update(access="confidential")
    migration.revoke_former_executors(apps, None)
    assert (can_see(office.executor, letter), can_see(office.colleague, letter)) == (True, False)


def test_the_clerk_is_let_into_a_closed_appeals_notice(office, appeal):
    correct_card(office.clerk, appeal, {"access": "confidential"}, None)
    notice = extend_deadline(office.manager, appeal, MoreTime("Нужен выезд", days=7)).notice
    notice.participants.filter(party=office.clerk.party).delete()
    assert not can_see(office.clerk, notice)
    import_module("dms.resolutions.migrations.0008_notices_reach_clerks").let_registrars_in(apps, None)
    assert can_see(office.clerk, notice)
