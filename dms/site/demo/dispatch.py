"""Letters that wait for the post, and minutes with an item that repeats."""

from datetime import timedelta

from django.utils import timezone

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Document
from dms.outgoing.actions.dispatch import dispatch
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.actions.orders import OrderItem, assign_items
from dms.outgoing.selectors.dispatch import Sending
from dms.people.models import Correspondent, User
from dms.site.demo.mail import latest_office_hour

LETTERS = [
    ("ООО «Горсвет»", "ул. Заводская, д. 4", "О замене светильников", "направить график замены светильников"),
    ("АО «Водоканал»", "ул. Речная, д. 17", "О раскопках на ул. Мира", "восстановить покрытие после ремонта"),
    ("ООО «Чистый город»", "ул. Складская, д. 2", "О вывозе снега", "сообщить, сколько техники работает ночью"),
    ("МУП «Теплосеть»", "ул. Котельная, д. 9", "О запасе топлива", "представить сведения о запасе топлива"),
]
MINUTES = """РЕШИЛИ:
1. {weekly}
2. {manager}: подготовить предложения о новых светильниках."""
WEEKLY = "Еженедельно докладывать о неисправных светильниках."


def fill_post_room(logins: dict[str, User]) -> None:
    executor, manager, clerk = (logins[name] for name in ("executor", "manager", "clerk"))
    posted, *_waiting = [_letter(executor, clerk, *letter) for letter in LETTERS]
    dispatch(
        clerk, posted, recipients=[Sending(posted.correspondent, "registered_post", tracking_number="80081234567890")]
    )

    text = MINUTES.format(weekly=WEEKLY, manager=manager.party.name)
    draft = start_draft(manager, GENRES["minutes"], {"summary": "Совещание об уличном освещении", "text": text})
    minutes = register_and_assign(clerk, {}, draft=draft, at=latest_office_hour())
    assign_items(manager, minutes, [OrderItem([executor.party], WEEKLY, timezone.localdate() + timedelta(7), "weekly")])


def _letter(author: User, clerk: User, name: str, address: str, summary: str, request: str) -> Document:
    text = f"Уважаемые коллеги!\n\nПросим {request}."
    recipient = Correspondent(name=name, address=address)
    draft = start_draft(author, GENRES["letter"], {"summary": summary, "text": text, "correspondent": recipient})
    return register_and_assign(clerk, {}, draft=draft, at=latest_office_hour())
