from datetime import UTC, date, datetime

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from dms.db.transaction import Conflict
from dms.desk.actions.cards import register_and_assign
from dms.documents.actions.registration import delete_draft, save_draft
from dms.documents.models import Journal
from dms.documents.visibility import can_see
from dms.files.actions.attachments import attach_file
from dms.jobs.kinds import unwatched
from dms.notices.models import Notice
from dms.outgoing.actions.approval import decide, recall, send_for_approval
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.actions.reminders import has_overdue_visas, remind_of_visas
from dms.outgoing.actions.routes import save_default_route
from dms.outgoing.models import DefaultRoute, Visa
from dms.outgoing.selectors.approval import to_approve, to_register, to_sign
from dms.outgoing.selectors.routes import Route, offer_route
from dms.people.models import Party, Role, Substitution
from dms.staffing.actions.departures import record_leaving, undo_leaving
from dms.staffing.actions.merges import merge_parties
from tests.conftest import add_person, client_of, same_queries_for_more
from tests.outgoing.scenes import answered, appeal_from, call, read, reply_to, sent


def states(draft):
    return list(draft.rounds.values_list("state", flat=True))


def told(user):
    return list(Notice.objects.filter(user=user, action__startswith="approval.").values_list("action", flat=True))


def stand_in(user, absent):
    Substitution.objects.create(
        absent=absent.party, substitute=user.party, starts_on=date(2000, 1, 1), ends_on=date(2100, 1, 1)
    )


def test_a_reply_goes_through_its_stages_to_dispatch_over_rest(office):
    appeal = appeal_from(office)
    draft = reply_to(office, appeal)
    assert read(office.outsider, draft).status_code == read(office.outsider, appeal).status_code == 404
    sending = call(office.executor, draft, "approval/", stages=[["Outsider", "Colleague"], ["Admin"]], signer="Manager")
    assert sending.json()["state"] == "approval"
    for user in (office.outsider, office.admin, office.manager):
        assert read(user, draft).status_code == read(user, appeal).status_code == 200

    def decision(user, word, **more):
        return call(user, draft, "approval/decide/", decision=word, **more).status_code

    assert (decision(office.admin, "approve"), decision(office.manager, "sign")) == (409, 409)
    assert (decision(office.executor, "approve"), decision(office.clerk, "approve")) == (403, 403)
    assert (decision(office.outsider, "sign"), decision(office.outsider, "remark", comment=" ")) == (400, 400)
    assert (decision(office.outsider, "approve"), decision(office.outsider, "approve")) == (200, 409)
    assert not to_approve(office.admin)
    assert decision(office.colleague, "remark", comment="Укажите срок") == 200
    assert call(office.clerk, draft, "register/").status_code == 409
    assert decision(office.admin, "approve") == 200
    assert list(to_sign(office.manager)) == [draft]
    assert (decision(office.manager, "approve"), decision(office.manager, "sign")) == (400, 200)
    assert list(to_register(office.clerk)) == [draft]
    assert [call(office.clerk, draft, step).status_code for step in ("register/", "dispatch/")] == [200, 200]
    assert read(office.clerk, appeal).json()["state"] == "completed"
    assert told(office.executor) == ["approval.remarked"]
    assert (told(office.admin), told(office.manager)) == (["approval.asked"], ["approval.signature_asked"])


@pytest.mark.parametrize("role", [Role.EXECUTOR, Role.MANAGER, Role.CLERK])
def test_an_approver_only_reads_the_draft(office, role):
    approver = add_person("approver", role)
    draft = sent(office, [approver])
    assert call(approver, draft, method="patch", text="Иначе").status_code == 403
    assert call(approver, draft, method="delete").status_code == 403
    assert call(approver, draft, "approval/recall/").status_code == 403
    with pytest.raises(PermissionDenied):
        attach_file(approver, draft, "a.txt", SimpleUploadedFile("a.txt", b"a"))


def test_a_change_starts_a_new_round_and_the_earlier_one_stays_on_the_sheet(office):
    draft = sent(office, [office.colleague], [office.outsider])
    decide(office.colleague, draft, "remark", "Укажите <b>срок</b>")
    save_draft(office.executor, {"urgency": None}, draft=draft)
    assert states(draft) == ["approval"]
    save_draft(office.executor, {"text": "Фонари будут починены в мае."}, draft=draft)
    attach_file(office.executor, draft, "акт.txt", SimpleUploadedFile("акт.txt", b"1"))
    assert states(draft) == ["superseded", "superseded", "approval"]
    assert (list(to_approve(office.colleague)), list(to_approve(office.outsider))) == ([draft], [])
    with pytest.raises(Conflict, match="has changed"):
        decide(office.colleague, draft, "approve", revision=draft.rounds.first().revision.number)

    sheet = client_of(office.manager).get(f"/documents/{draft.pk}/approval/").text
    assert "Укажите &lt;b&gt;срок" in sheet
    assert all(one.revision.digest in sheet for one in draft.rounds.all())
    assert "в мае</ins>" in client_of(office.colleague).get(f"/queue/approval/{draft.pk}/").text


@pytest.mark.parametrize("edit", [{"text": "До ⟦дата⟧"}, {"access": "restricted"}])
def test_a_change_that_leaves_a_blank_or_shuts_out_the_clerks_stops_the_approval(office, edit):
    draft = sent(office, [office.colleague], draft=start_draft(office.executor, GENRES["memo"], {"text": "Текст"}))
    save_draft(office.executor, edit, draft=draft)
    assert states(draft) == ["superseded"]
    assert not to_approve(office.colleague)


def test_a_returned_draft_is_reworked_and_sent_again(office):
    draft = sent(office, [office.colleague, office.outsider])
    decide(office.colleague, draft, "reject", "Не тот адрес")
    assert not to_approve(office.outsider)
    assert "Не тот адрес" in client_of(office.executor).get(f"/documents/{draft.pk}/write/").text
    route, _origin = offer_route(draft, office.executor.party)
    assert route.stages == [[office.colleague.party, office.outsider.party]]
    send_for_approval(office.executor, draft, route)
    assert states(draft) == ["returned", "approval"]


def test_recalling_or_deleting_shuts_out_those_who_gave_no_visa(office):
    appeal = appeal_from(office, access="restricted")
    draft = sent(office, [office.colleague], [office.outsider], draft=reply_to(office, appeal))
    decide(office.colleague, draft, "approve")
    assert can_see(office.outsider, appeal)
    recall(office.executor, draft)
    assert [can_see(office.outsider, one) for one in (draft, appeal)] == [False, False]
    assert can_see(office.colleague, draft)
    with pytest.raises(Conflict):
        recall(office.executor, draft)
    delete_draft(office.executor, draft)
    assert not can_see(office.colleague, appeal)


def test_a_route_that_cannot_be_taken_is_refused(office):
    draft = reply_to(office, appeal_from(office, subject=office.manager.party))
    no_login, left = Party.objects.create(name="Без входа"), Party.objects.create(name="Ушёл", left_on=date(2020, 1, 1))
    good, other = office.colleague.party, office.outsider.party
    for stages, signer, cause in [
        ([[office.executor.party]], good, "their own draft"),
        ([[office.unit]], good, "complaint is about"),
        ([], office.manager.party, "complaint is about"),
        ([[no_login]], good, "no login"),
        ([[left]], good, "no longer works"),
        ([[other], [other]], good, "named twice"),
        ([[]], good, "at least one"),
        ([[other]], None, "who signs"),
    ]:
        with pytest.raises(ValidationError, match=cause):
            send_for_approval(office.executor, draft, Route(stages, signer))


def test_a_substitute_gives_the_visa_and_the_sheet_says_so(office):
    stand_in(office.outsider, office.colleague)
    draft = sent(office, [office.colleague])
    assert read(office.outsider, draft).status_code == 200
    assert told(office.outsider) == ["approval.asked"]
    [visa, _signature] = call(office.outsider, draft, "approval/decide/", decision="approve").json()["rounds"][0][
        "visas"
    ]
    assert (visa["name"], visa["on_behalf_of"]) == ("Outsider", "Colleague")


def test_standing_in_opens_no_restricted_draft_no_own_draft_and_no_complaint_about_oneself(office):
    stand_in(office.outsider, office.colleague)
    stand_in(office.executor, office.colleague)
    closed = sent(office, [office.colleague], draft=reply_to(office, appeal_from(office, access="confidential")))
    sent(office, [office.colleague], draft=reply_to(office, appeal_from(office, subject=office.outsider.party)))
    assert not can_see(office.outsider, closed)
    assert [len(to_approve(user)) for user in (office.outsider, office.executor, office.colleague)] == [0, 0, 2]


def test_a_leavers_visa_passes_to_the_successor_unless_the_draft_is_closed_to_them(office):
    draft = sent(office, [office.colleague])
    closed = sent(office, [office.colleague], draft=reply_to(office, appeal_from(office, access="restricted")))
    departure = record_leaving(office.admin, office.colleague.party, office.outsider.party)
    assert list(to_approve(office.outsider)) == [draft]
    assert (states(closed), can_see(office.outsider, closed)) == (["recalled"], False)
    assert "approval.stopped" in told(office.executor)
    undo_leaving(office.admin, departure)
    assert (list(to_approve(office.colleague)), can_see(office.outsider, draft)) == ([draft], False)


def test_a_visa_follows_a_merged_employee(office):
    draft = sent(office, [office.colleague])
    merge_parties(office.admin, office.colleague.party, office.outsider.party)
    assert list(to_approve(office.outsider)) == [draft]


def test_approval_stops_when_an_approver_turns_out_to_be_the_author(office):
    draft = start_draft(office.executor, GENRES["memo"], {"text": "Текст"})
    sent(office, [office.colleague], draft=draft)
    merge_parties(office.admin, office.colleague.party, office.executor.party)
    assert (states(draft), "approval.stopped" in told(office.executor)) == (["recalled"], True)


def test_approval_stops_when_the_complaint_turns_out_to_be_about_an_approver(office):
    draft = sent(office, [office.outsider], draft=reply_to(office, appeal := appeal_from(office)))
    assert call(office.clerk, appeal, method="patch", subject="Outsider").status_code == 200
    assert (states(draft), can_see(office.outsider, appeal)) == (["recalled"], False)


def test_a_clerk_does_not_touch_the_reply_to_a_complaint_about_themselves(office):
    other = add_person("other", Role.CLERK)
    draft = sent(office, [office.colleague], draft=reply_to(office, appeal_from(office, subject=other.party)))
    attempts = [
        call(other, draft, method="patch", text="Жалоба не подтвердилась."),
        call(other, draft, method="delete"),
        call(other, draft, "approval/recall/"),
        call(other, draft, f"links/{draft.links.get().pk}/", method="delete"),
    ]
    assert ({one.status_code for one in attempts}, states(draft)) == ({403}, ["approval"])


def test_an_executor_does_not_sign_in_place_of_the_offices_signer(office):
    draft = reply_to(office, appeal_from(office))
    save_default_route(office.admin, DefaultRoute(journal=draft.journal, signer=office.manager.party), [])
    assert "signer" in call(office.executor, draft, "approval/", signer="Executor").json()


def test_the_queue_puts_the_nearest_visa_first(office):
    slow, quick = (start_draft(office.executor, GENRES["memo"], {"text": "Текст"}) for _ in range(2))
    for draft, days in ((slow, 9), (quick, 1)):
        send_for_approval(office.executor, draft, Route([], office.manager.party, days))
    manager = client_of(office.manager)
    page = manager.get("/queue/").text
    assert page.index(f"{Visa.objects.last().due_on:%d.%m.%Y}") < page.index(f"/queue/signature/{slow.pk}/")
    assert manager.get(f"/queue/signature/{quick.pk}/").context["skip_url"] == f"/queue/signature/{slow.pk}/"


def test_a_stage_has_three_working_days_and_silence_is_not_consent(office, time_machine):
    time_machine.move_to(datetime(2027, 3, 5, 9, tzinfo=UTC))
    draft = sent(office, [office.colleague])
    assert Visa.objects.get(waiting=True).due_on == date(2027, 3, 11)
    time_machine.move_to(datetime(2027, 3, 11, 15, tzinfo=UTC))
    assert not has_overdue_visas()
    time_machine.move_to(datetime(2027, 3, 12, 9, tzinfo=UTC))
    remind_of_visas(unwatched)
    remind_of_visas(unwatched)
    assert (told(office.executor), states(draft)) == (["approval.overdue"], ["approval"])


def test_a_restricted_memo_needs_a_clerk_who_will_register_it(office):
    memo = start_draft(office.executor, GENRES["memo"], {"text": "Тайна", "access": "restricted"})
    assert "clerk" in call(office.executor, memo, "approval/", signer="Executor").json()
    assert call(office.executor, memo, "approval/", signer="Executor", clerk="Clerk").status_code == 200
    decide(office.executor, memo, "sign")
    assert list(to_register(office.clerk)) == [memo]


def test_only_drafts_that_a_default_route_covers_must_be_signed(office):
    memo, order = (start_draft(office.executor, GENRES[name], {"text": "Текст"}) for name in ("memo", "order"))
    route = {"kind": "Приказ", "starts_with_manager": True, "stages": [["Outsider"]], "signer": "Admin", "days": 1}
    assert client_of(office.admin).post("/api/v1/approval-routes/", route, format="json").status_code == 201
    assert register_and_assign(office.clerk, {}, draft=memo).number
    with pytest.raises(Conflict, match="must be approved"):
        register_and_assign(office.clerk, {}, draft=order)
    assert call(office.executor, order, "approval/", stages=[]).status_code == 400
    visas = call(office.executor, order, "approval/").json()["rounds"][0]["visas"]
    assert [(one["stage"], one["party"]["name"]) for one in visas] == [(1, "Manager"), (2, "Outsider"), (3, "Admin")]


def test_an_admin_edits_a_default_route_on_its_page(office):
    admin, journal = client_of(office.admin), Journal.objects.get(type="outgoing")
    typed = {"journal": journal.pk, "stage_1": [office.colleague.party_id], "stage_3": [office.unit.pk], "days": 2}
    assert admin.post("/admin/outgoing/defaultroute/add/", typed, format="multipart").status_code == 302
    assert "Colleague → Комитет ЖКХ" in admin.get("/admin/outgoing/defaultroute/").text
    page = f"/admin/outgoing/defaultroute/{DefaultRoute.objects.get().pk}/change/"
    assert "Комитет ЖКХ" in admin.get(page).text
    assert "named twice" in admin.post(page, typed | {"stage_2": [office.unit.pk]}, format="multipart").text


def test_the_route_offered_is_the_rule_or_else_the_usual_one_or_else_the_managers(office):
    def offered():
        route, _origin = offer_route(draft, office.executor.party)
        return [[party.name for party in stage] for stage in route.stages], route.signer.name

    draft = reply_to(office, appeal_from(office))
    assert offered() == ([], "Manager")
    for approver in (office.colleague, office.colleague, office.outsider):
        answered(office, appeal_from(office), "Сделано", [approver])
    assert offered() == ([["Colleague"]], "Manager")
    record_leaving(office.admin, office.colleague.party, office.clerk.party)
    assert offered() == ([["Clerk"]], "Manager")
    save_default_route(office.admin, DefaultRoute(journal=draft.journal), [[office.executor.party, office.admin.party]])
    assert offered() == ([["Admin"]], "Manager")


@pytest.mark.parametrize(("reader", "url"), [("executor", "/drafts/"), ("colleague", "/queue/")])
def test_more_drafts_cost_no_more_queries(office, reader, url):
    same_queries_for_more(client_of(getattr(office, reader)), url, lambda: sent(office, [office.colleague]))
