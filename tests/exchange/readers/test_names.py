import pytest

from dms.exchange.readers.names import nominative, parse_chains, parse_names


@pytest.mark.parametrize(
    "cell",
    ["Ким В.С. и Сомов С.С.", "Ким В.С./Сомов С.С.", "Ким В.С. Сомов С.С.", "Ким В.С. + Сомов С.С.",
     "Сомов С.С., Ким В.С. (отв.)"],
)  # fmt: skip
def test_two_executors_in_a_cell(cell):
    assert parse_chains(cell) == [["Ким В.С."], ["Сомов С.С."]]


def test_units_and_bare_surnames_among_executors():
    assert parse_chains("Ким и Сомов") == [["Ким"], ["Сомов"]]
    assert parse_chains("Ким В.С., отдел ЖКХ") == [["Ким В.С."], ["отдел ЖКХ"]]


@pytest.mark.parametrize(
    "name", ["Отдел культуры и спорта", "Комитет ЖКХ, ТЭК и связи", "Дороги и Транспорт", "ГО и ЧС"]
)
def test_one_name_with_a_conjunction(name):
    assert parse_chains(name) == [[name]] and parse_names(name) == [name]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Киму В.С.", "Ким В.С."),
        ("А.П. Орловой", "А.П. Орлова"),
        ("Петровскому И.И.", "Петровский И.И."),
        ("Ким Анне Петровне", "Ким Анна Петровна"),
        ("Сомову Сергею Ильичу", "Сомов Сергей Ильич"),
        ("Отделу кадров", "Отдел кадров"),
        ("Управление делами", "Управление делами"),
    ],
)
def test_a_dative(typed, name):
    assert nominative(typed) == (name, True)


@pytest.mark.parametrize("name", ["Шойгу С.К.", "Чебану И.И.", "Донской А.А.", "Боровой К.Н.", "Мунтяну В.В."])
def test_a_surname_that_only_looks_like_a_dative(name):
    assert not nominative(name)[1]
