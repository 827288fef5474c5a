from dataclasses import replace
from datetime import date

import pytest

from dms.desk.actions.cards import correct_card
from dms.documents.models import Document
from dms.outgoing.precedents import finding
from dms.outgoing.precedents.adapting import Particulars, adapt
from tests.outgoing.scenes import answered, appeal_from, call, read

EARLIER = Particulars(
    name="Петрова Анна Ивановна",
    is_citizen=True,
    address="ул. Садовая, д. 5, кв. 12",
    email="anna@example.org",
    other_names=["Шмыгло О.О."],
    number="ОГ-17",
    registered_on=date(2026, 3, 2),
    text="У нас в Малиновке, на Садовой, темно.",
)
NEW = Particulars(
    name="Сидоров Олег Ильич", is_citizen=True, address="ул. Мира, 7", number="ОГ-40", registered_on=date(2027, 1, 11)
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Уважаемая Анна Ивановна!", "Уважаемый Олег Ильич!"),
        ("Уважаемый заявитель!", "Уважаемый заявитель!"),
        ("Ваше обращение от 02.03.2026 № ОГ-17 рассмотрено.", "Ваше обращение от 11.01.2027 № ОГ-40 рассмотрено."),
        ("Письмо от 2 марта 2026 года получено.", "Письмо от 11.01.2027 года получено."),
        ("Выезд был 02.03.2026, ремонт до 15 мая.", "Выезд был ⟦date⟧, ремонт до ⟦date⟧."),
        ("Работы пройдут в августе 2026 года.", "Работы пройдут в ⟦date⟧."),
        ("Ваш адрес: ул.Садовая д.5 кв.12.", "Ваш адрес: ул. Мира, 7."),
        ("Фонарь на улице Ленина, дом 3а, горит.", "Фонарь на ⟦address⟧, горит."),
        ("Улица Полевая и Лесной переулок освещены.", "⟦address⟧ и ⟦address⟧ освещены."),
        ("Вода подана в пос. Северный, д. 4.", "Вода подана в ⟦address⟧."),
        ("На Садовой и в Малиновке светло.", "На ⟦place or name⟧ и в ⟦place or name⟧ светло."),
        ("Заявитель Петрова А.И. права.", "Заявитель Сидоров Олег Ильич права."),
        ("Мы приняли Петрову Анну Ивановну.", "Мы приняли Сидорова Олега Ильича."),
        ("Жалоба Петровой Анны Ивановны.", "Жалоба Сидорова Олега Ильича."),
        ("Ответ дан А.И. Петровой лично.", "Ответ дан ⟦name⟧ лично."),
        ("Её брат Петров Б.И. и сосед Шмыгло согласны.", "Её брат ⟦name⟧ и сосед ⟦name⟧ согласны."),
        ("Пишите на Anna@example.org, звоните 8 (495) 123-45-67.", "Пишите на ⟦e-mail⟧, звоните ⟦phone⟧."),
        ("Долг 1 250,50 руб., заявка № ОГ-170.", "Долг ⟦number⟧ руб., заявка № ⟦number⟧."),
        ("В соответствии со статьёй 10 и пунктом 3.1.", None),
        ("1. По ч. 1 ст. 12 Федерального закона от 02.05.2006 № 59-ФЗ Вы вправе обратиться в ТСЖ.", None),
    ],
)
def test_what_was_particular_is_replaced_or_marked(text, expected):
    assert adapt(text, EARLIER, NEW) == (expected or text)


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("Петрова Анна Ивановна", "Петрова Петровой Петрову ПЕТРОВОЙ Петровых Анне Анну Ивановны"),
        ("Заболоцкий Лев Ильич", "Заболоцкого Заболоцкому Заболоцким Заболоцком Льва Львом Ильичу"),
        ("Кравец Павел Петрович", "Кравца Кравцу Кравцом Павлу Петровичем"),
        ("Хрюндель-Белая Ё.Ё.", "Хрюндель-Белой Хрюндель-Белую"),
        ("Королёв К.К.", "Королеву Королёвым"),
        ("Мороз Н.Н.", "Морозу Морозом"),
        ("Зюзюка З.З.", "Зюзюки Зюзюке Зюзюкой"),
        ("Шмыговец Ш.Ш.", "Шмыговца Шмыговцу Шмыговцом"),
    ],
)
def test_no_form_of_the_earlier_name_carries_over(name, forms):
    for form in forms.split():
        for text in (f"{form} дан ответ.", f"Ответ дан гр.{form}, лично.", f"Ответ («{form}»)"):
            assert form not in adapt(text, replace(EARLIER, name=name), NEW)


def test_an_organisation_is_replaced_and_an_unknown_counterpart_is_marked():
    firm = Particulars(name="ООО «Жилсервис»", number="01-12/5", sender_number="17")
    text = "ООО «Жилсервис» (на № 17): у Жилсервиса 17 домов."
    assert adapt(text, firm, Particulars(name="ТСЖ «Заречье»", sender_number="3/а")) == (
        "ТСЖ «Заречье» (на № 3/а): у ⟦place or name⟧ ⟦number⟧ домов."
    )
    assert adapt("Уважаемая Анна Ивановна!", EARLIER, replace(NEW, name="Сидоров О.И.")) == "⟦greeting by name⟧!"


def offered(user, document):
    return [one["precedent"] for one in read(user, document, "precedents/").json()["results"]]


def test_a_precedent_is_taken_and_its_blanks_hold_the_draft_back(office):
    text = "Уважаемая Анна Ивановна! Фонари починят до 15.01.2026."
    lamps = answered(office, appeal_from(office, summary="Во дворе не горят фонари, темно"), text)
    answered(office, appeal_from(office, "Зуев З.З.", "Течёт крыша подъезда"), "Крышу починят.")
    new = appeal_from(office, "Сидоров Олег Ильич", "Темно: сломан фонарь")
    assert offered(office.executor, new)[0] == lamps.pk
    card = call(office.executor, new, "precedents/", precedent=lamps.pk).json()
    assert card["text"] == "Уважаемый Олег Ильич! Фонари починят до ⟦date⟧."
    draft = Document(pk=card["id"])
    assert "⟦date⟧" in call(office.executor, draft, "approval/", signer="Manager").json()["text"][0]
    assert call(office.clerk, draft, "register/").status_code == 400


def test_only_open_replies_that_the_author_sees_are_offered_or_taken(office):
    restricted, later, seen = (appeal_from(office, access=one) for one in ("restricted", "ordinary", "ordinary"))
    replies = [answered(office, one, "Фонари починят.") for one in (restricted, later, seen)]
    correct_card(office.clerk, later, {"access": "confidential"}, None)
    new = appeal_from(office, addressees=[office.outsider.party])
    assert (offered(office.executor, new), offered(office.outsider, new)) == ([replies[2].pk], [])
    for user, reply in ((office.executor, replies[0]), (office.executor, replies[1]), (office.outsider, replies[2])):
        assert call(user, new, "precedents/", precedent=reply.pk).status_code == 400
    assert not new.backlinks.exists()


def test_an_old_reply_is_found_behind_many_newer_ones(office, monkeypatch):
    monkeypatch.setattr(finding, "NEWEST", 2)
    old = answered(office, appeal_from(office, "Зуев З.З.", "Аварийный тополь"), "Спилим.")
    for _ in range(2):
        answered(office, appeal_from(office), "Починим.")
    assert offered(office.executor, appeal_from(office, "Ильин И.И.", "Упал тополь"))[0] == old.pk
