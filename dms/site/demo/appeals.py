"""Appeals at each turn: one half forwarded, one sent on by the governor's office, a reception, a classifier to map."""

from django.utils import timezone

from dms.appeals.actions.classifier import map_rubrics
from dms.appeals.actions.decisions import forward_appeal
from dms.appeals.actions.particulars import set_source
from dms.appeals.actions.reception import record_reception
from dms.db.transaction import change
from dms.desk.actions.cards import register_and_assign
from dms.documents.card import Card
from dms.documents.models import Journal, Rubric
from dms.people.models import Correspondent, User
from dms.site.demo.mail import latest_office_hour

# Invented, like the town: these are not the national classifier's real codes. The first three are mapped already.
CLASSIFIER = {
    "Освещение улиц и дворов": "Уличное освещение",
    "Строительство и ремонт автомобильных дорог": "Ремонт дорог",
    "Перебои в отоплении и теплоснабжении": "Отопление",
    "Перебои в водоснабжении": "",
    "Сбор и вывоз мусора, обращение с отходами": "",
    "Работа пассажирского транспорта": "",
    "Капитальный и текущий ремонт жилых домов": "",
    "Предоставление земельных участков": "",
}


@change()
def fill_appeals(users: dict[str, User]) -> None:
    clerk = users["clerk"]
    section = Rubric.objects.create(name="Классификатор (учебный)", code="0009.0000.0000.0000")
    for place, (name, local) in enumerate(CLASSIFIER.items(), 1):
        entry = Rubric.objects.create(name=name, code=f"0009.0001.0001.{9000 + place}", parent=section)
        map_rubrics(clerk, {Rubric.objects.get(name=local): entry} if local else {})

    roads, lights = (Rubric.objects.get(name=name) for name in ("Ремонт дорог", "Уличное освещение"))
    card = Card(
        journal=Journal.objects.filter(type=Journal.Type.APPEALS).earliest("id"),
        summary="Ямы на областной трассе и темнота у остановки на Вокзальной",
        text="На выезде из города разбита областная трасса. У остановки на Вокзальной не горят фонари. Прошу помочь.",
        rubrics=[roads, lights],
        correspondent=Correspondent(name="Нестерова Анна Ильинична", address="ул. Вокзальная, 14-3", is_citizen=True),
    )
    appeal = register_and_assign(clerk, card, [users["executor"].party], at=latest_office_hour())
    governor, sent = Correspondent(name="Аппарат губернатора области"), timezone.localdate(appeal.registered_at)
    set_source(clerk, appeal, forwarder=governor, forwarder_number="А-1184", forwarder_date=sent, report_expected=True)
    forward_appeal(clerk, appeal, [Correspondent(name="Министерство транспорта области")], [roads])
    record_reception(
        clerk,
        applicant=Correspondent(name="Лапин Олег Семёнович", address="ул. Садовая, 7"),
        official=users["head"].party,
        summary="Когда включат фонари на Садовой после замены опор",
        rubrics=[lights],
        oral_answer="Линию подключат до конца месяца, работы включены в график.",
        consent=True,
    )
