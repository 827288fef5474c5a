import base64
import subprocess

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from dms.db.transaction import Conflict
from dms.desk.actions.cards import register_and_assign
from dms.desk.actions.reregistration import reregister_card
from dms.documents.models import Journal
from dms.exchange.importer.pipeline import import_rows
from dms.exchange.readers.rows import Row
from dms.files.actions.attachments import attach_file
from dms.outgoing.actions.approval import send_for_approval
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.letterheads.values import values_of
from dms.outgoing.selectors.approval import signature_of, signer_of
from dms.outgoing.selectors.routes import Route
from dms.people.models import Party, operator
from tests.conftest import client_of, require_program
from tests.outgoing.scenes import TEXT, appeal_from, call, read, reply_to, sent, signed

SCAN = b"%PDF-1.4 scan"


def attach(user, draft, name, data, **more):
    body = {"file": SimpleUploadedFile(name, data), **more}
    return client_of(user).post(f"/api/v1/documents/{draft.pk}/signature/", body, format="multipart")


@pytest.fixture(scope="module")
def detached(tmp_path_factory):
    """A real signature by Орлов, which also carries the certificate of his authority."""
    folder = tmp_path_factory.mktemp("signature")
    key = "-utf8 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    orlov = "/CN=Город/SN=Орлов/GN=Пётр/title=Глава"
    (folder / "letter").write_text("letter")
    for command in (
        f"req -x509 {key} -keyout ca.key -out ca.pem -subj /CN=УЦ",
        f"req -x509 {key} -keyout key -out cert.pem -CA ca.pem -CAkey ca.key -subj {orlov}",
        "cms -sign -in letter -signer cert.pem -inkey key -certfile ca.pem -outform DER -out letter.sig",
    ):
        subprocess.run([require_program("openssl"), *command.split()], cwd=folder, check=True, capture_output=True)
    return (folder / "letter.sig").read_bytes()


@pytest.mark.parametrize("registered", [False, True])
def test_what_is_signed_is_frozen_by_every_path(office, registered):
    draft = reply_to(office, appeal_from(office))
    file = attach_file(office.executor, draft, "акт.txt", SimpleUploadedFile("акт.txt", b"1"))
    letter, other = signed(office, draft), appeal_from(office, "Сидоров С.С.")
    if registered:
        letter = register_and_assign(office.clerk, {}, draft=letter)
    before = read(office.clerk, letter).json()
    edits = {"text": "Иначе", "summary": "Иначе", "correspondent": "Сидоров С.С.", "addressees": ["Outsider"]}
    for user in (office.executor, office.clerk):
        attempts = [call(user, letter, method="patch", **{name: value}) for name, value in edits.items()]
        attempts += [
            call(user, letter, method="patch", journal="Внутренние"),
            call(user, letter, method="delete"),
            call(user, letter, "approval/recall/"),
            call(user, letter, "approval/", signer="Outsider"),
            call(user, letter, "links/", type="reply", target=other.pk),
            call(user, letter, f"links/{letter.links.get().pk}/", method="delete"),
            call(user, letter, f"files/{file.pk}/", method="delete"),
            attach(user, letter, "скан.pdf", SCAN, signer="Outsider"),
        ]
        assert {answer.status_code for answer in attempts} <= {400, 403, 409}
    for user in (office.executor, office.clerk, operator()):
        with pytest.raises(Conflict, match="signed"):
            attach_file(user, letter, "акт.txt", SimpleUploadedFile("акт.txt", b"2"))
    assert read(office.clerk, letter).json() == before
    assert call(office.clerk, letter, method="patch", text=TEXT, urgency="Срочно").status_code == 200


def test_a_signed_order_takes_results_beside_its_frozen_files(office):
    draft = start_draft(office.executor, GENRES["order"], {"text": "Приказываю"})
    plan = attach_file(office.executor, draft, "план.txt", SimpleUploadedFile("план.txt", b"1"))
    order = register_and_assign(office.clerk, {}, draft=signed(office, draft))
    result = attach_file(office.executor, order, "отчёт.txt", SimpleUploadedFile("отчёт.txt", b"2"))
    with pytest.raises(Conflict, match="signed"):
        attach_file(office.clerk, order, "план.txt", SimpleUploadedFile("план.txt", b"3"))
    assert call(office.clerk, order, f"files/{plan.pk}/", method="delete").status_code == 409
    assert values_of(order)["attachments"] == "Приложение: план.txt"
    assert client_of(office.clerk).get(order.get_absolute_url()).text.count("Added after signing") == 1
    with pytest.raises(ValidationError, match="signed"):
        reregister_card(office.clerk, order, Journal.objects.get(type="outgoing"))
    assert call(office.executor, order, f"files/{result.pk}/", method="delete").status_code == 204


def test_registration_cannot_lay_another_text_over_a_signed_draft(office):
    letter = signed(office)
    typed = {"journal": letter.journal_id, "access": "ordinary", "summary": letter.summary, "text": "Иначе"}
    page = client_of(office.clerk).post(f"/documents/{letter.pk}/edit/", typed, format="multipart")
    assert "cannot change once the document has been signed" in page.text


def test_an_import_changes_neither_the_text_nor_the_files_of_a_signed_letter(office, tmp_path):
    letter = register_and_assign(office.clerk, {"external_id": "x1"}, draft=signed(office))
    (tmp_path / "new.txt").write_text("new")
    values = {"external_id": "x1", "registered_at": letter.registered_at, "text": "Иначе"}
    row = Row("1", values, files={"new.txt": lambda: (tmp_path / "new.txt").open("rb")})
    report = import_rows(operator(), "test", lambda: [row])
    assert (report.conflicts, report.updated) == (1, 0)
    assert (read(office.clerk, letter).json()["text"], letter.attachments.count()) == (TEXT, 0)


def test_the_signature_follows_a_card_to_another_journal(office):
    letter = register_and_assign(office.clerk, {}, draft=signed(office))
    successor = reregister_card(office.clerk, letter, Journal.objects.create(name="Вторые", type="outgoing"))
    assert signature_of(successor).revision.text == TEXT
    assert signer_of(successor) == ("", "Manager")


def test_a_clerk_attaches_the_scan_for_a_signer_without_a_login(office):
    draft = reply_to(office, appeal_from(office))
    original = attach_file(office.executor, draft, "ответ.pdf", SimpleUploadedFile("ответ.pdf", b"%PDF-1.4 draft"))
    head = Party.objects.create(name="Орлов П.П.", position="глава")
    send_for_approval(office.executor, draft, Route([[office.colleague.party]], head))
    assert attach(office.clerk, draft, "ответ.pdf", SCAN).status_code == 409
    call(office.colleague, draft, "approval/decide/", decision="approve")
    assert attach(office.executor, draft, "ответ.pdf", SCAN).status_code == 403
    assert attach(office.clerk, draft, "ответ.txt", b"text").status_code == 400
    signature = attach(office.clerk, draft, "ответ.pdf", SCAN).json()["signature"]
    assert (signature["method"], signature["name"], signature["position"]) == ("paper", "Орлов П.П.", "глава")
    assert list(draft.attachments.filter(current=True).values_list("name", flat=True)) == [
        original.name,
        "ответ (2).pdf",
    ]


@pytest.mark.parametrize("encode", [bytes, base64.encodebytes])
def test_a_signature_file_shows_whom_it_names_and_that_it_is_not_verified(office, detached, encode):
    draft = sent(office)
    signature = attach(office.manager, draft, "ответ.sig", encode(detached)).json()["signature"]
    [named] = signature["signatories"]
    assert (named["name"], named["position"], named["issuer"]) == ("Орлов Пётр", "Глава", "УЦ")
    card = client_of(office.clerk).get(draft.get_absolute_url()).text
    assert all(words in card for words in ("Орлов Пётр", "has not verified", "someone other than the signer"))


def test_a_draft_with_no_route_is_signed_by_a_file_and_a_damaged_file_signs_nothing(office, detached):
    draft, _head = reply_to(office, appeal_from(office)), Party.objects.create(name="Орлов П.П.")
    for damaged in (detached[:300], b"not a signature"):
        assert "damaged" in attach(office.clerk, draft, "ответ.sig", damaged, signer="Орлов П.П.").text
    assert "signer" in attach(office.clerk, draft, "ответ.sig", detached).json()
    assert (
        attach(office.clerk, draft, "ответ.sig", detached, signer="Орлов П.П.").json()["signature"]["names_another"]
        is False
    )
