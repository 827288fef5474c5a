"""A small office whose habits can be learned: each topic has its kind, rubric, words, route and duration."""

from recommender.learning.cases import Case, History

TOPICS = (
    "Ямы на дороге, просим отремонтировать асфальт",
    "В школе не хватает учебников и учителей",
    "Отключили горячую воду и отопление в доме",
)
DAYS = (1.0, 4.0, 9.0)


def routine_case(number):
    topic = number % 3
    return Case(
        id=number,
        at=float(number),
        summary=TOPICS[topic],
        fields={"registrar": (str(50 + number % 2),), "urgency": ("1",)},
        kind=topic + 1,
        rubrics=(topic + 11,),
        chains=((topic + 21, topic + 31),),
        days=DAYS[topic],
    )


def routine_history(size=60):
    return History([routine_case(number) for number in range(size)])
