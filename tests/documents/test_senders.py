import pytest
from django.core.exceptions import ValidationError

from dms.documents.senders import find_correspondent, without_own_details
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent, Office
from dms.text.letters.results import Offer
from tests.text.letters.made_pages import INN

pytestmark = pytest.mark.django_db
add = Correspondent.objects.create


def letter(**values):
    return {name: Offer(value) for name, value in values.items()}


def found(**values):
    match = find_correspondent(letter(**values), Correspondent.objects.filter(merged_into=None))
    return match and (match.correspondent, match.evidence.sure)


def test_a_sender_is_found_by_inn_name_or_email_and_unsurely_by_abbreviation():
    firm = add(name="ООО «Вектор»", inn=INN, email="Post@vector.example")
    ministry = add(name="Минздрав России")
    assert found(correspondent="ООО «Новое имя»", inn=INN) == (firm, True)
    assert found(correspondent="Общество с ограниченной ответственностью «Вектор»") == (firm, True)
    assert found(email="post@vector.example") == (firm, True)
    assert found(correspondent="Министерство здоровья", short_name="Минздрав России") == (ministry, True)
    assert found(correspondent="Министерство здравоохранения Российской Федерации") == (ministry, False)
    assert found(correspondent="ООО «Вектор»", inn="500100732259") is None


def test_namesakes_need_a_second_sign_and_a_merged_name_leads_to_the_survivor():
    add(name="ООО «Вектор»")
    second = add(name="ООО «Вектор»", email="post@vector.example")
    add(name="Векторстрой", merged_into=second)
    assert found(correspondent="ООО «Вектор»") is None
    assert found(correspondent="ООО «Вектор»", email="post@vector.example") == (second, True)
    assert found(correspondent="Векторстрой") == (second, True)


def test_our_own_office_is_never_the_sender():
    Office.objects.create(pk=1, name="Администрация города Курска", inn=INN)
    ours = letter(correspondent="Администрация г. Курска", phone="1", sender_number="5")
    assert list(without_own_details(ours)) == ["sender_number"]
    assert list(without_own_details(letter(correspondent="ООО «Вектор»", inn=INN))) == ["correspondent"]


def test_a_mistyped_inn_is_refused(office):
    save_entry(office.clerk, Correspondent(name="Ким В.С.", inn="500100732259"))
    with pytest.raises(ValidationError, match="inn"):
        save_entry(office.clerk, Correspondent(name="Ким В.С.", inn="500100732258"))
