import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from dms.appeals.actions.particulars import set_source
from dms.appeals.models import Decision, Ground
from dms.db.transaction import Conflict
from dms.desk.actions.cards import annul_card, correct_card
from dms.documents.actions.merges import merge_correspondents
from dms.documents.actions.refiling import refile_documents
from dms.documents.models import Document
from dms.documents.selectors import links_of
from dms.files.actions.attachments import attach_file
from dms.outgoing.actions.dispatch import dispatch
from dms.outgoing.selectors.dispatch import Sending
from dms.people.models import Correspondent
from tests.appeals.scenes import draft_reply, new_appeal, registered, rubric, send, standing
from tests.conftest import client_of


@pytest.fixture
def appeal(office):
    return new_appeal(office, rubric("Дороги"), rubric("Свет"), executors=[office.executor.party])


def call(user, appeal, action, **body):
    return client_of(user).post(f"/api/v1/documents/{appeal.pk}/{action}/", body, format="json")


def forward(office, appeal, *rubrics, to=("Минтранс",)):
    answer = call(office.clerk, appeal, "forward", to=to, **({"rubrics": rubrics} if rubrics else {}))
    assert answer.status_code == 201, answer.json()
    return answer.json()["drafts"]


def ground(part):
    return Ground.objects.get(article__startswith=f"ч. {part} ").pk


def test_one_question_is_forwarded_once_all_letters_are_sent_and_the_other_keeps_its_work(office, appeal):
    due_on, drafts = appeal.due_on, forward(office, appeal, "Дороги", to=["Минтранс", "Автодор", "минтранс"])
    letters = [Document.objects.get(pk=pk) for pk in drafts]
    assert [one.correspondent.key for one in letters] == ["минтранс", "автодор", "петрова анна ивановна"]
    assert all("«Дороги»" in one.body.text and "«Свет»" not in one.body.text for one in letters)
    assert "Ямы и темнота" in letters[0].body.text
    for draft in drafts:
        assert standing(appeal) == ("open", ["", ""])
        send(office, draft)
    assert standing(appeal) == ("open", ["forwarded", ""])
    assert (appeal.due_on, appeal.tasks.get().state) == (due_on, "open")
    send(office, draft_reply(office, appeal))
    assert standing(appeal) == ("completed", ["forwarded", ""])


def test_the_letters_of_a_forwarding_are_no_interim_replies(office, appeal):
    drafts = forward(office, appeal, "Дороги")
    assert [str(end.label) for end in links_of(office.clerk, appeal)] == ["Cover letter", "Notice"]
    assert call(office.clerk, appeal, "reply", interim=True).json()["id"] not in drafts


def refile(office, appeal, *filings):
    refile_documents(office.admin, {appeal.pk: [(rubric(name).pk, result) for name, result in filings]})


def test_a_partial_forwarding_follows_its_question_to_a_new_rubric_and_back(office, appeal):
    drafts = forward(office, appeal, "Дороги")
    refile(office, appeal, ("Дороги и мосты", ""), ("Свет", ""))
    for draft in drafts:
        send(office, draft)
    assert standing(appeal) == ("open", ["forwarded", ""])
    refile(office, appeal, ("Дороги", "forwarded"), ("Свет", ""))
    assert list(Decision.objects.get().rubrics.all()) == [rubric("Дороги")]


@pytest.mark.parametrize("merged", ["Дороги", "Свет", "Благоустройство"])
def test_a_forwarded_question_is_not_merged_with_one_that_awaits_a_reply(office, appeal, merged):
    drafts = forward(office, appeal, "Дороги")
    with pytest.raises(Conflict, match="only some are forwarded"):
        refile(office, appeal, (merged, ""))
    for draft in [*drafts, draft_reply(office, appeal)]:
        send(office, draft)
    refile(office, appeal, (merged, "forwarded"))
    refile(office, appeal, ("Дороги", "forwarded"), ("Свет", "explained"))
    assert list(Decision.objects.get().rubrics.all()) == [rubric("Дороги")]


def test_a_reply_leaves_the_appeal_open_until_the_forwarding_has_gone(office, appeal):
    drafts = forward(office, appeal, "Дороги")
    send(office, draft_reply(office, appeal))
    assert standing(appeal)[0] == "open"
    for draft in drafts:
        send(office, draft)
    assert standing(appeal)[0] == "completed"


def test_a_wholly_forwarded_appeal_closes_and_opens_again_when_a_letter_is_annulled(office, appeal):
    cover, _notice = (send(office, draft) for draft in forward(office, appeal))
    assert standing(appeal) == ("completed", ["forwarded", "forwarded"])
    annul_card(office.clerk, cover, "Не туда")
    assert standing(appeal) == ("open", ["", ""])


def test_a_question_is_forwarded_once_and_its_drafts_go_only_together(office, appeal):
    cover, _notice = forward(office, appeal, "Дороги")
    clerk, url = client_of(office.clerk), f"/api/v1/documents/{cover}/"
    assert call(office.clerk, appeal, "forward", to=["Автодор"], rubrics=["Дороги"]).status_code == 400
    assert clerk.delete(url).status_code == clerk.patch(url, {"correspondent": "Другой"}).status_code == 409
    assert clerk.delete(f"/api/v1/documents/{appeal.pk}/decisions/{Decision.objects.get().pk}/").status_code == 204
    assert not Document.objects.filter(state="draft")


def test_a_complaint_reaches_the_body_complained_of_by_no_path(office, appeal):
    barred, old_name = (Correspondent.objects.create(name=name) for name in ("Жилинспекция", "ГЖИ"))
    set_source(office.clerk, appeal, complained_of=old_name)
    merge_correspondents(office.clerk, old_name, barred)
    correct_card(office.clerk, appeal, {"subject": office.colleague.party}, None)
    for name in ("жилинспекция", "ГЖИ", "Комитет ЖКХ", "Colleague", "Петрова Анна Ивановна"):
        assert "to" in call(office.clerk, appeal, "forward", to=["Минтранс", name]).json()
    assert not Document.objects.filter(state="draft")
    cover = registered(office, forward(office, appeal)[0])
    with pytest.raises(Conflict):
        dispatch(office.clerk, cover, recipients=[Sending(cover.correspondent), Sending(barred)])


def test_a_cover_letter_encloses_what_came_in_and_is_as_restricted(office, appeal):
    for user, name in ((office.clerk, "скан.txt"), (office.executor, "записка.txt")):
        attach_file(user, appeal, name, SimpleUploadedFile(name, name.encode()))
    cover = Document.objects.get(pk=forward(office, appeal)[0])
    correct_card(office.clerk, appeal, {"access": "restricted"}, None)
    cover.refresh_from_db()
    assert ([one.name for one in cover.attachments.all()], cover.access) == (["скан.txt"], "restricted")


def test_only_an_anonymous_appeal_is_left_on_that_ground_and_it_closes_at_once(office, appeal):
    assert call(office.clerk, appeal, "no-reply", ground=ground(1)).status_code == 400
    anonymous = new_appeal(office, rubric("Свет"), correspondent=None)
    made = call(office.clerk, anonymous, "no-reply", ground=ground(1)).json()
    assert (made["drafts"], standing(anonymous)) == ([], ("completed", ["unanswered"]))
    client_of(office.clerk).post(f"/documents/{anonymous.pk}/decisions/{made['decision']}/call-off/")
    assert standing(anonymous) == ("open", [""])


def test_a_manager_ends_a_correspondence_and_the_citizen_is_told(office, appeal):
    body = {"ground": ground(5), "note": "Ответы 12 и 19"}
    assert call(office.clerk, appeal, "no-reply", **body).status_code == 403
    [notice] = call(office.manager, appeal, "no-reply", **body).json()["drafts"]
    assert standing(appeal)[0] == "open"
    text = send(office, notice).body.text
    assert ("ч. 5 ст. 11" in text, "Ответы 12" in text) == (True, False)
    assert standing(appeal) == ("completed", ["unanswered", "unanswered"])


def test_the_forwarding_page_drafts_the_letters_and_the_card_lists_them(office, appeal):
    executor, typed = client_of(office.executor), {"rubrics": [rubric("Свет").pk], "other": "Горсвет"}
    assert (
        executor.post(f"/documents/{appeal.pk}/forward/", {"other": "Горсвет"}, format="multipart").status_code == 200
    )
    assert "Горсвет" in executor.post(f"/documents/{appeal.pk}/forward/", typed, format="multipart", follow=True).text


def test_the_dispatch_page_asks_for_the_results(office, appeal):
    forward(office, appeal, "Дороги")
    clerk, url = client_of(office.clerk), f"/documents/{registered(office, draft_reply(office, appeal)).pk}/dispatch/"
    page, name = clerk.get(url), f"appeal{appeal.pk}-rubric_{rubric('Свет').pk}"
    assert name in page.text
    assert f"rubric_{rubric('Дороги').pk}" not in page.text
    typed = {field.html_name: field.value() or "" for copy in page.context["form"].copies for field in copy}
    assert clerk.post(url, typed, format="multipart").status_code == 200
    assert clerk.post(url, typed | {name: "supported"}, format="multipart").status_code == 302
    assert standing(appeal) == ("open", ["", "supported"])
