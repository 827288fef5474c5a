from datetime import date

import pytest

SAME = {
    "date": ["07.05.2026", "07.05.2026г.", "7.5.2026", "07.05.26", "07.05.26г", "07/05/2026", "2026-05-07",
             "7 мая 2026 года", "«07» мая 2026г.", '"7" МАЯ 2026'],
    "short month": ["15 сент. 2026", "15 сентября 2026", "15-го сентября 2026", "15.09.2026"],
    "year": ["2031г.", "2031", "2031 год", "2031 г."],
    "order": ["N123н", "№123н", "№ 123-н", "N 123н", "No.123H", "123н", "123 н", "№ 123 Н"],
    "appeal": ["ОГ3", "ОГ-3", "ог–3", "ОГ 3", "ОГ № 3"],
    "incoming": ["Вх-8", "Вх8", "Вх 8", "вх. 8", "Вх.8", "Вх. №8"],
    "with a year": ["ОГ-4/26", "ОГ4/26", "ОГ 4/26"],
    "law": ["59-ФЗ", "59ФЗ", "59 ФЗ", "N59-фз"],
    "sum": ["1 250 000", "1250000", "1\xa0250\xa0000,00", "1250000,00", "1.250.000"],
    "word": ["Проверка счётчика", "Пpoвepкa cчeтчикa", "П Р О В Е Р К А  С Ч Ё Т Ч И К А", "п р о в е р к а счетчика"],
    "firm": ["ООО Microsoft", "OOO Miсrоsoft"],
}  # fmt: skip


@pytest.mark.parametrize("kind", SAME)
def test_each_spelling_finds_and_marks_all_the_others(kind, register, ask):
    register(text="17 мая 2026, 07.06.2026, 7 домов; ОГ-33, 123п, 1 250 001")
    ids = {register(text=f"Смотри {spelling} выше").pk for spelling in SAME[kind]}
    for spelling in SAME[kind]:
        rows = ask(q=spelling)["results"]
        assert {row["id"] for row in rows} == ids, spelling
        assert [row["snippet"] for row in rows if "<mark>" not in row["snippet"]] == [], spelling


def test_the_senders_date_is_searched(register, found):
    document = register(sender_date=date(2026, 3, 5))
    assert found("5 марта 2026") == found("05.03.2026") == [document.pk]


def test_spaced_letters_are_words_in_a_phrase(register, found):
    document = register("П Р И К А З О зачислении")
    assert found('"приказ о зачислении"') == [document.pk]


def test_parts_are_still_found_on_their_own(register, found):
    document = register(text="5 марта 2026, д5 кв 120, пункты а б в г, 300руб, приказ N 9")
    for query in ("март 2026", "5 120", "05.03", '"а б в г"', "300", '"приказ N 9"'):
        assert found(query) == [document.pk], query


@pytest.mark.parametrize(
    ("written", "typed", "other"),
    [
        ("Иванову Семёну Петровичу", "Иванов С.П.", "Иванову Семёну Львовичу"),
        ("Ива́нов", "Иванов", "Иванцов"),
        ("№ 01-12 / 345", "01-12/345", "01-12 и 345"),
        ("59 - ФЗ", "59-ФЗ", "59 - 60 ФЗ"),
        ("ОГ 3", "ОГ3", "ОГ 7, пункт 3"),
        ("приказ 123 н", "123н", "приказ 123, Петров Н. И."),
        ("ПО 5", "ПО5", "по 5 рублей"),
        ("от05.03.2026", "5 марта 2026", "от06.03.2026"),
        ("05.03.2026", "5 марта", "03.05.2026"),
        ("до 5 марта", "5 марта", "до 6 марта"),
        ("П  Р  И  К  А  З", "приказ", "П  Р  И  З"),
        ("П\xa0Р\xa0И\xa0К\xa0А\xa0З", "приказ", "призрак"),
    ],
)
def test_a_loosely_written_thing_is_found_as_people_type_it(register, found, written, typed, other):
    register(text=other)
    document = register(text=written)
    assert found(typed) == [document.pk]


def test_the_signer_is_searched(register, found):
    document = register(sender_signer="А.И. Белова")
    assert found("Белова") == [document.pk]
