import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from dms.documents.actions.registration import save_draft
from dms.documents.models import Document
from dms.files.actions.uploads import keep_upload
from dms.outgoing.selectors.revisions import compare
from tests.conftest import client_of
from tests.outgoing.scenes import appeal_from, call, read, reply_to


@pytest.mark.parametrize(
    ("author", "genre", "journal", "kind"),
    [
        ("executor", "letter", "Исходящие", "Письмо"),
        ("admin", "memo", "Внутренние", "Служебная записка"),
        ("manager", "order", "Внутренние", "Приказ"),
        ("clerk", "minutes", "Внутренние", "Протокол"),
    ],
)
def test_any_employee_starts_any_genre(office, author, genre, journal, kind):
    body = {"genre": genre, "text": "Текст", "correspondent": "Новое ООО"}
    card = client_of(getattr(office, author)).post("/api/v1/drafts/", body, format="json").json()
    assert (card["state"], card["journal"]["name"], card["kind"]["name"]) == ("draft", journal, kind)


def test_a_draft_that_names_no_journal_is_a_letter_unless_its_author_keeps_one(office):
    for user, journal in ((office.executor, "Исходящие"), (office.clerk, "Входящие")):
        card = client_of(user).post("/api/v1/documents/", {"summary": "О крыше", "draft": True}, format="json").json()
        assert card["journal"]["name"] == journal


def test_files_saved_together_make_one_revision_and_a_refusal_loses_nothing(office):
    uploads = [keep_upload(office.executor, name, SimpleUploadedFile(name, name.encode())).pk for name in "аб"]
    typed = {"summary": "О бумаге", "access": "ordinary", "uploads": uploads, "send": 1}
    client = client_of(office.executor)
    refused = client.post("/drafts/new/memo/", typed, format="multipart").text
    assert all(str(part) in refused for part in ("Choose who signs", "О бумаге", *uploads))
    client.post("/drafts/new/memo/", typed | {"signer": office.manager.party_id}, format="multipart")
    memo = Document.objects.get()
    assert ([len(one.files) for one in memo.revisions.all()], memo.rounds.get().state) == ([2], "signing")


def test_two_editors_are_told_of_each_other_and_both_texts_are_kept(office):
    draft = reply_to(office, appeal_from(office), "Первый")
    typed = {"text": "Мой", "access": "ordinary", "version": draft.version}
    save_draft(office.clerk, {"text": "Чужой"}, draft=draft)
    client, page = client_of(office.executor), f"/documents/{draft.pk}/write/"
    again = client.post(page, typed, format="multipart").context["form"]
    assert "Someone else" in again.non_field_errors()[0]
    client.post(page, typed | {"version": again["version"].value()}, format="multipart")
    assert [one.text for one in draft.revisions.all()][-3:] == ["Первый", "Чужой", "Мой"]


def test_a_revision_shows_what_changed(office):
    draft = reply_to(office, appeal_from(office), "Починим в мае.\nСпасибо.")
    call(office.executor, draft, method="patch", text="Починим в июне.\nСпасибо.")
    number = read(office.executor, draft, "revisions/").json()["results"][0]["number"]
    [text] = read(office.executor, draft, f"revisions/{number}/").json()["differences"]
    assert [(one["change"], one["text"]) for one in text["pieces"] if one["change"] != "same"] == [
        ("removed", "мае"),
        ("added", "июне"),
    ]


@given(st.text("аб .\n"), st.text("аб .\n"))
def test_the_differences_spell_both_texts(old, new):
    pieces = list(compare(old, new))
    assert "".join(one.text for one in pieces if one.change != "added") == old
    assert "".join(one.text for one in pieces if one.change != "removed") == new
