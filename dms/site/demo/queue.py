"""Today's mail in the head's queue: some already resolved, some with a clerk's draft, the rest left to suggestions."""

from random import Random

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Document, Journal, Kind, Rubric
from dms.people.models import Correspondent, Party, User
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.actions.drafts import prepare_draft
from dms.site.demo.mail import invented_letter
from dms.site.demo.town import town

PHRASES = ["Прошу рассмотреть и подготовить ответ", "Проверить с выездом на место", "В работу"]
DRAFTED, SUGGESTED = 2, 4


def fill_queue(clerk: User, head: User) -> None:
    Journal.objects.exclude(type=Journal.Type.OUTGOING).update(default_addressee=head.party)
    random = Random(2)
    topics = [topic for topic in town()["topics"] if "section" in topic]
    for index, topic in enumerate(random.sample(topics, len(PHRASES) + DRAFTED + SUGGESTED)):
        document = _register(clerk, invented_letter(random, topic))
        item = Item([Party.objects.get(managed__name=topic["unit"])], PHRASES[index % len(PHRASES)])
        if index < len(PHRASES):
            write_resolution(head, document, [item])
        elif index < len(PHRASES) + DRAFTED:
            prepare_draft(clerk, document, item)


def _register(clerk: User, letter: dict[str, str]) -> Document:
    journal, name = Journal.objects.filter(type=letter["journal"]).earliest("id"), letter["correspondent"]
    sender = Correspondent(name=name, is_citizen=journal.type == Journal.Type.APPEALS)
    return register_and_assign(
        clerk,
        {
            "journal": journal,
            "summary": letter["summary"],
            "text": letter["text"],
            "kind": Kind.objects.get(name=letter["kind"]),
            "rubrics": list(Rubric.objects.filter(name=letter["rubrics"])),
            "correspondent": Correspondent.objects.filter(name=name).first() or sender,
        },
    )
