"""Replies at every stage: one sent, which serves as a precedent, and others that wait for each of the logins."""

from dms.desk.actions.cards import register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.models import Document, Journal, Kind, Rubric
from dms.outgoing.actions.approval import decide, send_for_approval
from dms.outgoing.actions.dispatch import dispatch
from dms.outgoing.actions.drafts import GENRES, revise_draft, start_draft
from dms.outgoing.actions.routes import save_default_route
from dms.outgoing.models import Decision, DefaultRoute
from dms.outgoing.selectors.routes import Route
from dms.people.models import Correspondent, User
from dms.site.demo.mail import latest_office_hour

APPLICANTS = [
    ("Абрамова Вера Николаевна", "ул. Липовая", 12),
    ("Гусев Антон Сергеевич", "ул. Полевая", 3),
    ("Савина Ирина Олеговна", "ул. Мира", 41),
    ("Марков Денис Ильич", "ул. Ямская", 8),
    ("Уварова Нина Петровна", "ул. Школьная", 27),
]
COMPLAINT = "На {street} у дома {house} вторую неделю не горят фонари. Прошу восстановить освещение."
REPLY = """{greeting}!

Ваше обращение от {appeal.registered_at:%d.%m.%Y} № {appeal.number} об уличном освещении рассмотрено.

Специалисты отдела благоустройства осмотрели светильники по адресу: {street}, д. {house}. Неисправные лампы заменят \
в течение 10 дней.

Ответ дан в соответствии со статьёй 10 Федерального закона от 02.05.2006 № 59-ФЗ."""
REMARK = "Укажите, куда звонить, если свет не появится."
ADDITION = "\n\nЕсли освещение не восстановят, сообщите в диспетчерскую службу."


def fill_routes(logins: dict[str, User]) -> None:
    executor, manager, head, clerk = (logins[name] for name in ("executor", "manager", "head", "clerk"))
    order = start_draft(manager, GENRES["order"], {"summary": "О проверке уличного освещения", "text": "ПРИКАЗЫВАЮ:"})
    save_default_route(logins["admin"], DefaultRoute(kind=order.kind, starts_with_manager=True, signer=head.party), [])
    route = Route([[manager.party]], head.party)

    def send(appeal: Document, street: str, house: int) -> Document:
        assert appeal.correspondent is not None
        _surname, first_name, patronymic = appeal.correspondent.name.split()
        greeting = f"{'Уважаемая' if patronymic.endswith('а') else 'Уважаемый'} {first_name} {patronymic}"
        text = REPLY.format(greeting=greeting, appeal=appeal, street=street, house=house)
        draft = revise_draft(executor, prepare_reply(executor, appeal), {"text": text})
        send_for_approval(executor, draft, route)
        return draft

    # The last appeal is left for the executor to answer.
    appeals = [(_register(clerk, executor, *applicant), *applicant[1:]) for applicant in APPLICANTS]
    gone, to_register, to_sign, to_approve = (send(*appeal) for appeal in appeals[:-1])
    decide(manager, to_approve, Decision.REMARK, REMARK)
    revise_draft(executor, to_approve, {"text": to_approve.body.text + ADDITION})
    for draft in (gone, to_register, to_sign):
        decide(manager, draft, Decision.APPROVE)
    for draft in (gone, to_register):
        decide(head, draft, Decision.SIGN)
    dispatch(clerk, register_and_assign(clerk, {}, draft=gone), "Почтой")


def _register(clerk: User, executor: User, name: str, street: str, house: int) -> Document:
    return register_and_assign(
        clerk,
        {
            "journal": Journal.objects.filter(type=Journal.Type.APPEALS).earliest("id"),
            "summary": f"Не горят фонари на {street}",
            "text": COMPLAINT.format(street=street, house=house),
            "kind": Kind.objects.get(name="Заявление"),
            "rubrics": list(Rubric.objects.filter(name="Уличное освещение")),
            "correspondent": Correspondent(name=name, address=f"{street}, д. {house}", is_citizen=True),
        },
        [executor.party],
        at=latest_office_hour(),
    )
