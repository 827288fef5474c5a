import pytest

from dms.text.letters.matching import is_abbreviation, is_same_name


@pytest.mark.parametrize(
    ("one", "other", "same", "abbreviation"),
    [
        ("Общество с ограниченной ответственностью «Вектор»", 'ООО "ВЕКТОР"', True, True),
        ("ООО «Вектор»", "Вектор, ООО", True, False),
        ("ООО «Вектор»", "Вектор", True, False),
        ("ООО «Вектор»", "АО «Вектор»", False, False),
        ("ООО «Ромашка»", "ООО «Рома»", False, False),
        ("Министерство здравоохранения Российской Федерации", "Минздрав России", False, True),
        ("Министерство здравоохранения Курской области", "Минздрав России", False, False),
        ("Управление Федеральной налоговой службы по Курской области", "УФНС по Курской обл.", False, True),
        ("Средняя общеобразовательная школа № 51", "СОШ № 5", False, False),
        ("ООО", "", False, False),
    ],
)
def test_names_of_one_organisation(one, other, same, abbreviation):
    assert is_same_name(one, other) == is_same_name(other, one) == same
    assert is_abbreviation(one, other) == is_abbreviation(other, one) == abbreviation
