"""The newest mail: some on its way down or back up, some with a clerk's draft, the rest left to suggestions."""

from datetime import timedelta
from random import Random
from typing import Any

from django.utils import timezone

from dms.desk.actions.cards import register_and_assign
from dms.documents.card import Card
from dms.documents.models import Document, Journal, Kind, Rubric
from dms.people.models import Correspondent, Party, User
from dms.resolutions.actions.assignments import Item, delegate_task, write_resolution
from dms.resolutions.actions.drafts import prepare_draft
from dms.resolutions.actions.reports import send_for_rework, submit_report
from dms.site.demo.mail import invented_letter, latest_office_hour, sender_requisites
from dms.site.demo.town import town
from dms.staffing.actions.substitutions import name_substitute

DRAFTED, SUGGESTED = 2, 4
REPORT = "Выехали на место, факты подтвердились. Работы включены в план на этот месяц."
REMARK = "Назовите точную дату работ и приложите фотографии."
AWAY_FOR = timedelta(days=14)


def fill_queue(logins: dict[str, User]) -> None:
    clerk, head = logins["clerk"], logins["head"]
    Journal.objects.exclude(type=Journal.Type.OUTGOING).update(default_addressee=head.party)
    random = Random(2)
    topics = [topic for topic in town()["topics"] if "section" in topic]
    _pass_down(logins, [_register(clerk, random, topic) for topic in topics[:3]])
    for index, topic in enumerate(random.sample(topics[3:], DRAFTED + SUGGESTED)):
        document = _register(clerk, random, topic)
        if index < DRAFTED:
            lead = Party.objects.get(managed__name=topic["unit"])
            prepare_draft(clerk, document, Item([lead], town()["words"]["resolutions"][index]))
    today = timezone.localdate()
    for absent, substitute in (("head", "deputy"), ("executor", "executor2")):
        name_substitute(logins[absent], logins[absent].party, logins[substitute].party, today, today + AWAY_FOR)


def _pass_down(logins: dict[str, User], documents: list[Document]) -> None:
    """The manager has yet to pass the first on. The executor has reported on the others, and one report came back."""
    head, manager, executor, words = logins["head"], logins["manager"], logins["executor"], town()["words"]
    _kept, *passed = [
        write_resolution(head, document, [Item([manager.party], text)]).tasks.get()
        for document, text in zip(documents, words["resolutions"], strict=False)
    ]
    for task, text in zip(passed, words["delegations"], strict=False):
        below = delegate_task(manager, task, Item([executor.party], text))
        submit_report(executor, below, REPORT)
    send_for_rework(manager, below, REMARK)


def _register(clerk: User, random: Random, topic: dict[str, Any]) -> Document:
    letter, at = invented_letter(random, topic), latest_office_hour()
    journal, name = Journal.objects.filter(type=letter["journal"]).earliest("id"), letter["correspondent"]
    sender = Correspondent(name=name, is_citizen=journal.type == Journal.Type.APPEALS)
    card: Card = {
        "journal": journal,
        "summary": letter["summary"],
        "text": letter["text"],
        "kind": Kind.objects.get(name=letter["kind"]),
        "rubrics": list(Rubric.objects.filter(name=letter["rubrics"])),
        "correspondent": Correspondent.objects.filter(name=name).first() or sender,
    }
    if not sender.is_citizen:
        card.update(sender_requisites(random, at))
    return register_and_assign(clerk, card, at=at)
