"""Invented letters, as journal rows for the product and as matrices for the analysis."""

from dataclasses import dataclass
from datetime import timedelta
from random import Random

import numpy as np
from django.utils import timezone

from dms.documents.models import Document
from dms.exchange.importer.pipeline import import_rows
from dms.exchange.readers.rows import read_row
from dms.jobs.runner import run_now
from dms.people.models import operator
from rubrics.analysis.archive import Archive, count_terms
from rubrics.analysis.findings import RubricField, Rules
from rubrics.analysis.membership import Memberships
from rubrics.analysis.review import review
from rubrics.analysis.terms import terms
from rubrics.analysis.thesaurus import held_out
from rubrics.models import Suggestion

SUBJECTS = {
    "light": "фонарь лампа столб освещение темнота светильник кабель опора",
    "roads": "дорога асфальт яма выбоина колея щебень обочина покрытие",
    "water": "вода кран напор водопровод колонка ржавчина скважина водоканал",
    "waste": "мусор контейнер свалка отходы бак вывоз хлам мусоровоз",
    "heat": "батарея отопление котельная тепло стояк градус радиатор теплотрасса",
    "dogs": "собака стая отлов щенок приют укус ошейник намордник",
    "swings": "качели горка песочница карусель площадка малыш турник игрушка",
    "television": "телевизор антенна приставка канал сигнал вещание пульт экран",
    "scooters": "самокат прокат скорость курьер пешеход шлем стоянка аккумулятор",
}
COMMON = "улица дом житель неделя вопрос ответ мера город район администрация сосед месяц"
DAYS = 1095


@dataclass
class Letter:
    age: float
    text: str
    rubric: str


def letters(subjects, rubrics, count, *, newest=1, oldest=DAYS, words=4):
    """Letters on all of `subjects` at once, each filed under one of `rubrics`; both are separated by spaces."""
    random = Random(f"{subjects} {rubrics} {count} {newest} {oldest}")

    def text():
        own = [word for subject in subjects.split() for word in random.sample(SUBJECTS[subject].split(), words)]
        return " ".join(own + random.sample(COMMON.split(), 3))

    return [
        Letter(random.uniform(newest, oldest), text(), random.choice(rubrics.split() or [""])) for _ in range(count)
    ]


def steady():
    return letters("light", "Свет", 60) + letters("roads", "Дороги", 60) + letters("water", "Вода", 60)


def heating():
    """Three winters, the last of which ended seven months ago."""
    return [one for end in (210, 575, 940) for one in letters("heat", "Отопление", 15, newest=end, oldest=end + 120)]


CHANGES = {
    "split": lambda: letters("dogs", "Дворы", 30) + letters("swings", "Дворы", 25),
    "merge": lambda: letters("waste", "Мусор Мусор Отходы", 60),
    "retire": lambda: letters("television", "Телевидение", 30, newest=600),
    "new": lambda: letters("scooters", "Свет Дороги Вода", 40, oldest=90),
    "junction": lambda: letters("roads water", "Дороги Вода", 16, oldest=120),
}


def every_change():
    return steady() + [letter for planted in CHANGES.values() for letter in planted()]


def field_of(mail, **rules):
    mail, vocabulary, rubrics = sorted(mail, key=lambda letter: -letter.age), {}, {}
    counts = count_terms([terms(letter.text) for letter in mail], vocabulary)
    filed = count_terms([letter.rubric.split() for letter in mail], rubrics)
    at = np.array([20_000 - letter.age for letter in mail])
    archive = Archive(np.arange(len(mail)), at, counts, list(vocabulary), filed)
    every = np.ones(len(rubrics), bool)
    return RubricField(archive, Memberships.of(archive, held_out(archive)), Rules(**rules), every, every, every), list(
        rubrics
    )


def proposed(mail, **rules):
    field, names = field_of(mail, **rules)
    findings = [proposal.finding for proposal in review(field, np.zeros(len(mail), bool))]
    return sorted((found.change, *sorted(names[place] for place in found.rubrics)) for found in findings)


def receive(mail, **columns):
    now, first = timezone.now(), Document.objects.count()
    cells = [
        {"registered_at": (now - timedelta(one.age)).isoformat(), "summary": one.text, "rubrics": one.rubric}
        for one in sorted(mail, key=lambda letter: -letter.age)
    ]
    fixed = {"journal": "appeals", **columns}
    rows = [read_row(row | fixed | {"external_id": f"x{first + index}"}) for index, row in enumerate(cells)]
    import_rows(operator(), "test", lambda: iter(rows))


def reviewed(mail=()):
    """The open suggestions by kind, after this mail has come."""
    if mail:
        receive(mail)
    run_now("rubrics.review")
    return {suggestion.change: suggestion for suggestion in Suggestion.objects.filter(state="open")}
