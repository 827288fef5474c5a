import random

import pytest

from dms.text.letters.reading import read_pages, read_text
from tests.text.letters.made_pages import ANGULAR, INN, values, words_of

BODY = "Уважаемый Иван Петрович!\nПросим помочь."


def on_page(*blocks):
    return values(read_pages([words_of(*blocks)]))


def in_text(text):
    return values(read_text(text))


def test_an_angular_letterhead_is_told_from_the_addressee_beside_it_in_any_order_of_words():
    words = words_of(*ANGULAR)
    random.Random(1).shuffle(words)
    letter = read_pages([words])
    assert values(letter) == {
        "correspondent": "Комитет по культуре Курской области",
        "address": "ул. Садовая, д. 5, Курск, 305000",
        "phone": "(4712) 70-11-22",
        "email": "post@culture.example",
        "inn": INN,
        "sender_date": "2026-03-02",
        "sender_number": "01-12/345",
        "reply_to_number": "77-к",
        "reply_to_date": "2026-02-10",
        "summary": "О ремонте кровли Дома культуры",
        "due_on": "2126-04-15",
        "signer": "А.И. Белова",
    }
    assert all(offer.sure for offer in letter.values())
    number = next(word for word in words if word.text == "01-12/345")
    assert (letter["sender_number"].page, letter["sender_number"].box) == (1, pytest.approx(number.box, abs=1e-4))


@pytest.mark.parametrize(
    "line",
    [
        "Исх. № 01-12/345 от 02.03.2027",
        "Исходящее № 01-12/345 от 02.03.2027",
        "02.03.2027 № 01-12/345",
        "от «02» марта 2027 г. N 01-12/345",
        "__02.03.27__\t№\t__01-12/345__\tГлаве города",
        "На № 77 от 01.02.2027\nисх.01-12/345 от 2 марта 2027 года",
        "02.03.2027\n№ 01-12/345\nна Ваш исх. № 77 от 01.02.2027",
        "2 марта 2027 года г. Курск № 01-12/345",
        "«02» марта 2027 г.\tМосква\t№ 01-12/345",
        "Вх. № 9 от 05.03.2027\tИсх. № 01-12/345 от 02.03.2027",
        "Лицензия № 5 от 01.01.2020\nДата: 02.03.2027\nНомер: 01-12/345",
        "Зарегистрировано в Минюсте России\n05.03.2027 № 777\n\nПРИКАЗ № 01-12/345\nот 02.03.2027",
    ],
)
def test_the_senders_number_and_date_are_read(line):
    letter = in_text(f"ООО «Ромашка», тел. 12-34-56\n{line}\n\nО ремонте\nкрыши дома\n\n{BODY}")
    found = [letter.get(name) for name in ("correspondent", "sender_number", "sender_date", "summary")]
    assert found == ["ООО «Ромашка»", "01-12/345", "2027-03-02", "О ремонте крыши дома"]


@pytest.mark.parametrize(
    "text",
    [
        "Здравствуйте!\nПрошу ответить по закону\nот 02.05.2006 № 59-ФЗ\nвовремя.",
        f"_______ № _______\nНа № 77 от 01.02.2027\n{BODY}",
        f"Средняя школа\n№ 5\n{BODY}",
        f"Об изменении приказа\nот 03.10.2024 № 360\n\n{BODY}",
        f"Приложение к приказу\nот 03.10.2024 № 360\n\n{BODY}",
        f"{BODY}\nОбразец:\nИсх. № 1 от 01.01.2027",
        f"{BODY}\nДОКУМЕНТ ПОДПИСАН ЭЛЕКТРОННОЙ ПОДПИСЬЮ\nСертификат № 12\nДействителен с 01.01.2026 по 01.01.2027",
    ],
)
def test_another_documents_number_and_date_are_not_offered(text):
    assert not {"sender_number", "sender_date"} & in_text(text).keys()


@pytest.mark.parametrize(
    "stamp",
    [
        "Документ создан в электронной форме. № 14/5 от 02.03.2027. Исполнитель: Ким В.С.",
        "ДОКУМЕНТ ПОДПИСАН\nЭЛЕКТРОННОЙ ПОДПИСЬЮ\nДействителен до 01.06.2027\nРег. номер 14/5 от 02.03.2027",
    ],
)
def test_an_electronic_stamp_fills_a_blank_letterhead(stamp):
    letter = in_text(f"______ № ______\n{BODY}\n\n{stamp}")
    assert (letter["sender_number"], letter["sender_date"]) == ("14/5", "2027-03-02")


def test_an_order_on_a_longitudinal_letterhead():
    assert on_page(
        (0.3, 0.1, "МИНИСТЕРСТВО ТРАНСПОРТА\nРОССИЙСКОЙ ФЕДЕРАЦИИ\n(МИНТРАНС РОССИИ)\n\nП Р И К А З"),
        (0.1, 0.2, "«14» июля 2026 г."),
        (0.45, 0.2, "Москва"),
        (0.78, 0.2, "№"),
        (0.85, 0.198, "86-р"),
        (0.2, 0.26, "Об изменении приказа Министерства транспорта\nРоссийской Федерации\nот 03.10.2024 № 360"),
        (0.15, 0.32, "В соответствии с законом приказываю:"),
    ) == {
        "correspondent": "Министерство транспорта Российской Федерации",
        "short_name": "Минтранс России",
        "sender_date": "2026-07-14",
        "sender_number": "86-р",
        "summary": "Об изменении приказа Министерства транспорта Российской Федерации от 03.10.2024 № 360",
    }


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_title_line_gives_everything(gap):
    title = f'Приказ Федерального агентства связи{gap}от 14.04.2026 N 276 "Об учёте антенн"'
    assert in_text(f"{title}\n\n1. Прошу учесть.") == {
        "correspondent": "Федеральное агентство связи",
        "sender_date": "2026-04-14",
        "sender_number": "276",
        "summary": "Об учёте антенн",
    }


@pytest.mark.parametrize(
    ("head", "sender"),
    [
        ("МИНИСТЕРСТВО ФИНАНСОВ\n(МИНФИН)\nДепартамент казны", "Министерство финансов"),
        ("Администрация города Орла\nУправление образования", "Управление образования"),
        (
            "МИНОБРНАУКИ РОССИИ\nФедеральное бюджетное\nучреждение\n«Институт сна»",
            "Федеральное бюджетное учреждение «Институт сна»",
        ),
        ('Общество с ограниченной\nответственностью\n"Вектор"', "Общество с ограниченной ответственностью «Вектор»"),
        ("МИНИСТЕРСТВО СПОРТА\nПЕРВЫЙ\nЗАМЕСТИТЕЛЬ МИНИСТРА", "Министерство спорта"),
        ("ЗАМЕСТИТЕЛЬ ПРЕДСЕДАТЕЛЯ\nГОСУДАРСТВЕННОЙ ДУМЫ", "Государственная Дума"),
        ("Главе города\nот Петровой Анны Ивановны", "Петрова Анна Ивановна"),
        ("УКАЗ\nГУБЕРНАТОРА КУРСКОЙ ОБЛАСТИ", "Губернатор Курской области"),
        ("ИНСТИТУТ СНА РОССИЙСКОЙ АКАДЕМИИ\nНАУК", "Институт сна российской академии наук"),
        ("Директору\nООО «Вектор»", None),
        ("В Комитет по культуре\nАдминистрация города", None),
        ("Исх. № 5\nООО «Вектор»", None),
        ("Администрация города\nВх. № 5", None),
        ("р/с 40702810600010002935 в\nПАО «Банк»", None),
    ],
)
def test_the_sender_is_the_author_and_nobody_else(head, sender):
    assert in_text(f"{head}\n\n{BODY}").get("correspondent") == sender


def test_with_only_a_logo_the_sender_is_in_the_signature_not_at_the_right():
    letter = on_page(
        (0.1, 0.05, "VEKTOR"),
        (0.6, 0.15, "ООО «Адресат»"),
        (0.1, 0.3, BODY),
        (0.1, 0.4, "Директор ООО «Вектор»"),
        (0.7, 0.4, "Ким В.С."),
    )
    assert (letter["correspondent"], letter["signer"]) == ("ООО «Вектор»", "Ким В.С.")


@pytest.mark.parametrize(
    ("text", "summary", "sure"),
    [
        (
            "О РЕМОНТЕ ДОРОГ\n\nВ КУРСКОЙ ОБЛАСТИ И ЖКХ\n\nВ целях ремонта",
            "О ремонте дорог в Курской области и ЖКХ",
            True,
        ),
        (
            "ИНФОРМАЦИОННОЕ ПИСЬМО\nо проведении конкурса\nКомитет объявляет конкурс на лучший двор в городе",
            "О проведении конкурса",
            True,
        ),
        (f"Главе города\nИванову И.И.\nО ремонте крыши\n{BODY}", "О ремонте крыши", True),
        (
            f"О мерах\nдля семей, которые растят детей в селе\n{BODY}",
            "О мерах для семей, которые растят детей в селе",
            True,
        ),
        (f"06 мая 2027 г.\n\n06 учёте антенн\n{BODY}", "Об учёте антенн", True),
        ("Subject: Fwd: Течёт крыша\nFrom: a@b.example\nПомогите", "Течёт крыша", True),
        ("ООО «Вектор»\nЗдравствуйте!\nПрошу починить\nкрышу. Жду давно.", "Прошу починить крышу.", False),
        ("Почините крышу", "Почините крышу", False),
    ],
)
def test_the_summary_is_the_heading_or_else_a_guess(text, summary, sure):
    offer = read_text(text)["summary"]
    assert (offer.value, offer.sure) == (summary, sure)


@pytest.mark.parametrize(
    ("sentence", "deadline"),
    [
        ("Просим ответить не позднее 15 января 2027 года.", "2027-01-15"),
        ("Сведения необходимо направить до 12:00 15.01.2027.", "2027-01-15"),
        ("Срок исполнения: 15.01.2027.", "2027-01-15"),
        ("Просим ответить до 15 января.", "2027-01-15"),
        ("Сообщаем, что договор действует до 15.01.2027, и просим учесть это.", None),
        ("Просим участвовать с 10.01.2027 до 15.01.2027.", None),
        ("Мы просили ответить в срок до 15.11.2026.", None),
    ],
)
def test_a_deadline_is_a_day_by_which_something_is_asked(sentence, deadline):
    assert in_text(f"20.12.2026 № 5\nУважаемые коллеги!\n{sentence}").get("due_on") == deadline


def test_a_heading_stops_at_a_paragraph_whose_verb_comes_late():
    first = "Комитет по делам молодёжи и спорта при Правительстве Курской области и Совет"
    second = "Федерации футбола приглашают команды школ на турнир, который пройдёт в Курске"
    letter = on_page((0.1, 0.3, "О турнире"), (0.17, 0.325, first), (0.12, 0.342, second))
    assert letter["summary"] == "О турнире"


@pytest.mark.parametrize(
    ("head", "body", "sender"),
    [
        (
            "",
            "Общество с ограниченной ответственностью «Вектор» просит помочь.",
            "Общество с ограниченной ответственностью «Вектор»",
        ),
        ("ВЕКТОР", "Работы для ООО «Вектор» сделаны в срок.", "ООО «Вектор»"),
        ("", "Спасибо.\n\nГенеральный директор\nООО «Вектор»", "ООО «Вектор»"),
        ("", "Работы для ООО «Вектор» сделаны в срок.", None),
        ("Директору\nООО «Вектор»", "ООО «Вектор» направляет нам счета дважды.", None),
    ],
)
def test_without_a_letterhead_a_firm_must_speak_for_itself(head, body, sender):
    assert in_text(f"{head}\n\nУважаемые коллеги!\n{body}").get("correspondent") == sender


def test_a_citizen_dates_a_letter_by_the_signature():
    offer = read_text(f"{BODY}\n\nС уважением,\n02.03.2027\tПетрова А.И.")["sender_date"]
    assert (offer.value, offer.sure) == ("2027-03-02", False)


def test_a_blank_reply_line_does_not_borrow_from_the_next_column():
    assert "reply_to_number" not in in_text(f"На № _____ от _____\tДиректору школы № 5\n{BODY}")
    assert in_text("Уважаемые коллеги!\nВ ответ на Ваше письмо от 01.02.2027 № 77 сообщаем.")["reply_to_number"] == "77"


def test_a_mark_in_the_corner_restricts_but_the_same_words_in_the_body_do_not():
    assert in_text(f"Для служебного пользования\nЭкз. № 1\n{BODY}")["access"] == "restricted"
    assert "access" not in in_text(f"{BODY}\nКонфиденциально")


def test_nothing_gives_nothing_and_noise_breaks_nothing():
    assert read_text("") == read_pages([[]]) == {}
    assert "sender_date" not in in_text("31.02.2027 № 5")
    chance, pieces = random.Random(1), [word.text for word in words_of(*ANGULAR)] + ["\n", "\t", "_", "(", "«"] * 9
    for _ in range(150):
        assert all(offer.value for offer in read_text(" ".join(chance.choices(pieces, k=40))).values())


@pytest.mark.parametrize(
    "mark",
    ["Для служебного\nпользования", "Для служебного пользования (п. 12 Перечня)", "Гриф: «ДСП»", "Исх. № 15-дсп"],
)
def test_a_mark_of_restricted_access_is_read_however_it_is_set(mark):
    assert in_text(f"{mark}\n\nО ремонте\n{BODY}")["access"] == "restricted"
    assert "access" not in in_text(f"О закупке\nплит ДСП\n{BODY}")


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("Просим ответить в течение 10 дней.", "10 days"),
        ("Прошу в течение трёх рабочих дней со дня получения настоящего письма дать ответ.", "3 working_days"),
        ("Сведения необходимо направить не позднее 5 (пяти) календарных дней с момента получения.", "5 days"),
        ("Просим оплатить в течение 10 дней с даты подписания акта.", None),
        ("Просим оплатить в течение 10 дней после получения товара.", None),
        ("Просим сообщить не позднее 3 дней до заседания.", None),
        ("В течение 10 дней не было воды.", None),
    ],
)
def test_a_period_is_a_deadline_only_when_it_is_asked_for_and_runs_from_receipt(words, period):
    assert in_text(f"Уважаемый Иван Петрович!\n{words}").get("due_within") == period


def test_a_chief_engineer_signs_too():
    assert in_text(f"{BODY}\n\nГлавный инженер\tП.Р. Веселов")["signer"] == "П.Р. Веселов"
