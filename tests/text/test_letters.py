from datetime import date

import pytest

from dms.text.letters import Letter, read_letter


@pytest.mark.parametrize(
    "line",
    [
        "Исх. № 01-12/345 от 02.03.2027",
        "02.03.2027 № 01-12/345",
        "от «02» марта 2027 г. N 01-12/345",
        "__02.03.27__\t№\t__01-12/345__\tГлаве города",
        "На № 77 от 01.02.2027\nисх.01-12/345 от 2 марта 2027 года",
        "02.03.2027\n№ 01-12/345\nна Ваш исх. № 77 от 01.02.2027",
    ],
)
def test_the_senders_number_and_date_are_read(line):
    text = f"ООО «Ромашка», тел. 12-34-56\n{line}\n\nО ремонте\nкрыши дома\n\nУважаемый Иван Петрович!\nПросим помочь."
    assert read_letter(text) == Letter("О ремонте крыши дома", "01-12/345", date(2027, 3, 2))


def test_a_cited_law_is_not_the_letters_number():
    text = "Здравствуйте!\nПрошу ответить по закону\nот 02.05.2006 № 59-ФЗ вовремя. Жду давно."
    assert read_letter(text) == Letter("Прошу ответить по закону от 02.05.2006 № 59-ФЗ вовремя.")


def test_an_email_gives_its_subject_and_nothing_gives_nothing():
    assert read_letter("Subject: Fwd: Течёт крыша\n\nПомогите").summary == "Течёт крыша"
    assert read_letter("31.02.2027 № 5").dated is None
    assert read_letter("") == Letter()
