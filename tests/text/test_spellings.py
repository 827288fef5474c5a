import pytest

from dms.text.spellings import around_digits, dates_in, prefixed_in, suffixed_in, sums_in

FILLER = "без единой цифры " * 5


@pytest.mark.parametrize(
    ("find", "typed"),
    [
        (dates_in, "«25-го»_____сентября._____2026"),
        (sums_in, "1 250 000"),
        (prefixed_in, "Исхд. № 8/абвгдежзиклмнопрстуфхцчшщэюяа"),
        (suffixed_in, "59 ФЗ"),
    ],
)
def test_the_longest_spellings_are_whole_in_the_text_around_digits(find, typed):
    text = f"{typed} {FILLER}{typed} {FILLER}"
    [first, second] = [found for _match, found in find(text)]
    assert [found for _match, found in find(around_digits(text))] == [first, second]
    assert FILLER not in around_digits(text)
