import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.base import ContentFile

from dms.db.transaction import Conflict
from dms.desk.actions.cards import annul_card, correct_card, register_and_assign
from dms.documents.actions.corrections import set_results
from dms.documents.actions.registration import delete_draft, save_draft
from dms.documents.card import add_participants
from dms.documents.models import Journal, Participant, Rubric
from dms.files.actions.attachments import attach_file, remove_file
from dms.outgoing.actions.dispatch import dispatch
from dms.people.models import Role
from tests.conftest import add_person, client_of


def test_seeing_a_draft_is_not_being_allowed_to_change_it(office):
    draft = save_draft(office.executor, {"summary": "Письмо", "journal": Journal.objects.get(type="outgoing")})
    add_participants(draft, [office.outsider.party], Participant.Reason.WORK)
    page = client_of(office.outsider).get(draft.get_absolute_url())
    assert "Письмо" in page.text
    assert not any(button in page.text for button in ("/edit/", "/discard/", "/attach/"))
    with pytest.raises(PermissionDenied):
        save_draft(office.outsider, {"summary": "Другое"}, draft=draft)
    with pytest.raises(PermissionDenied):
        attach_file(office.outsider, draft, "a.txt", ContentFile(b"a"))
    with pytest.raises(PermissionDenied):
        delete_draft(office.outsider, draft)


def test_a_dispatched_letter_is_frozen(office):
    letter = register_and_assign(office.clerk, {"text": "Ответ", "journal": Journal.objects.get(type="outgoing")})
    file = attach_file(office.clerk, letter, "ответ.txt", ContentFile(b"sent"))
    dispatch(office.clerk, letter)
    with pytest.raises(Conflict):
        attach_file(office.clerk, letter, "ответ.txt", ContentFile(b"replaced"))
    with pytest.raises(Conflict):
        remove_file(office.clerk, file)
    with pytest.raises(ValidationError, match="dispatched"):
        correct_card(office.clerk, letter, {"text": "Другой ответ"}, None)
    correct_card(office.clerk, letter, {"summary": "О дорогах", "text": "Ответ"}, None)
    assert list(letter.attachments.filter(current=True)) == [file]


def test_nobody_handles_a_complaint_about_themselves_or_their_unit(office):
    rubric, second = Rubric.objects.create(name="Грубость"), add_person("second", Role.CLERK)
    card = {"summary": "Жалоба", "journal": Journal.objects.get(type="appeals"), "rubrics": [rubric]}
    about_unit = register_and_assign(
        office.clerk, card | {"subject": office.unit, "addressees": [office.manager.party]}
    )
    with pytest.raises(PermissionDenied):
        set_results(office.manager, about_unit, {rubric: "declined"})
    about_clerk = register_and_assign(office.clerk, card | {"subject": second.party})
    with pytest.raises(PermissionDenied, match="about you"):
        annul_card(second, about_clerk, "Ошибка")
