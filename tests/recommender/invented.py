"""A small invented history, as cases and as an office."""

import random
from datetime import timedelta

from django.utils import timezone

from dms.exchange.importer.pipeline import import_rows
from dms.exchange.readers.rows import read_row
from dms.jobs.runner import run_now
from dms.people.models import operator
from recommender.apps import TRAIN
from recommender.learning.cases import Case

# Rubric, words, route, days.
TOPICS = [
    ("Освещение", "фонарь лампа темно столб свет улица", "Комитет ЖКХ > Executor", 3),
    ("Дороги", "яма асфальт дорога тротуар ремонт улица", "Комитет дорог > Петров", 40),
    ("Школы", "школа учитель класс урок ребенок питание", "Комитет образования", 10),
]
LIGHT, ROAD = "Не горит фонарь, темно, лампа разбита", "Яма на дороге, нужен асфальт"


def text_on(topic, rng):
    return "Прошу помочь: " + " ".join(rng.sample(TOPICS[topic][1].split(), 4))


def cases(count=90):
    rng = random.Random(0)
    return [
        Case(
            id=number + 1,
            at=20_000 + number * 3,
            text=text_on(topic := number % 3, rng),
            kind=1,
            rubrics=(topic + 1,),
            chains=((10 + topic, 20 + topic),),
            days=TOPICS[topic][3] * rng.lognormvariate(0, 0.3),
        )
        for number in range(count)
    ]


def import_history(count=60, first=0, **columns):
    rng, rows = random.Random(first), []
    for number in range(first, first + count):
        rubric, _, route, days = TOPICS[number % 3]
        at = timezone.now() - timedelta(days=700 - number * 3)
        done = at + timedelta(days=days * rng.lognormvariate(0, 0.3))
        cells = {"external_id": f"old-{number}", "summary": text_on(number % 3, rng), "kind": "Обращение"}
        cells |= {
            "rubrics": rubric,
            "executors": route,
            "registered_at": at.isoformat(),
            "completed_at": done.isoformat(),
        }
        rows.append(read_row(cells | columns))
    import_rows(operator(), "history", lambda: iter(rows))


def train(**options):
    return run_now(TRAIN, **{"forced": True} | options)
