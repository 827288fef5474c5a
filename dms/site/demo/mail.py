"""Two years of invented mail, ending today."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

from django.utils import timezone

from dms.documents.card import Card
from dms.exchange.readers.rows import Row, read_row, state_of
from dms.exchange.readers.task_trees import Tree, plain_tree
from dms.resolutions.models import Period
from dms.resolutions.workdays import Calendar
from dms.site.demo.town import employee, rubrics_of, town

DOCUMENTS = 2000
DAYS = 730
# In minutes of the day.
OPENS, CLOSES = 540, 1050


def invented_rows() -> Iterator[Row]:
    random, calendar = Random(1), Calendar()
    today = _moment(timezone.localdate(), 0)
    days = list(filter(calendar.is_working, (today.date() - timedelta(ago) for ago in range(1, DAYS + 1))))
    moments = (_moment(random.choice(days), random.randint(OPENS, CLOSES)) for _ in range(DOCUMENTS))
    for index, at in enumerate(sorted(moments)):
        topics = [topic for topic in town()["topics"] if _is_topical(topic, at.month, (today - at).days)]
        [topic] = random.choices(topics, [topic["weight"] for topic in topics])
        cells = invented_letter(random, topic) | _handling(random, topic, at, today, calendar)
        row = read_row(cells | {"external_id": f"demo-{index + 1}", "registered_at": at.isoformat()})
        row.values["task_tree"] = _resolved(random, row.values)
        if cells["journal"] == "incoming":
            row.values.update(sender_requisites(random, at))
        yield row


def _moment(day: date, minute: int) -> datetime:
    return datetime.combine(day, time(*divmod(minute, 60)), timezone.get_current_timezone())


def latest_office_hour() -> datetime:
    """When the newest mail was registered: now or, on a day off, as the last working day ended."""
    day, calendar = timezone.localdate(), Calendar()
    while not calendar.is_working(day):
        day -= timedelta(1)
    return timezone.now() if day == timezone.localdate() else _moment(day, CLOSES + 1)


def sender_requisites(random: Random, registered_at: datetime) -> Card:
    return {
        "sender_number": f"{random.randint(1, 12):02}-{random.randint(10, 40)}/{random.randint(100, 4999)}",
        "sender_date": registered_at.date() - timedelta(random.randint(1, 6)),
    }


def _resolved(random: Random, card: dict[str, Any]) -> Tree:
    """The card's executors under a resolution by the head, each with a few words."""
    tree, words = plain_tree(card["executors"], card | {"card_state": state_of(card)}), town()["words"]
    [instruction] = random.choices(words["resolutions"], range(len(words["resolutions"]), 0, -1))
    tree["resolutions"][0]["author"] = head = employee(0, 0)
    for task in tree["tasks"]:
        if task["parent"] is None:
            task |= {"author": head, "text": instruction}
        else:
            task["text"] = random.choice(words["delegations"])
    return tree


def _is_topical(topic: dict[str, Any], month: int, age: int) -> bool:
    return month in topic.get("months", [month]) and bool(topic.get("until", 0) <= age <= topic.get("since", DAYS))


def _facts(random: Random, topic: dict[str, Any]) -> list[str]:
    joined = [other for other in town()["topics"] if other.get("rubric") in topic.get("joins", [])]
    return [fact for source in joined or [topic] for fact in random.sample(source["facts"], random.randint(1, 3))]


def invented_letter(random: Random, topic: dict[str, Any]) -> dict[str, str]:
    words = town()["words"]
    [form] = random.choices(town()["forms"], [form["weight"] for form in town()["forms"]])
    place = {"street": f"ул. {random.choice(words['streets'])}", "house": random.randint(1, 90)}
    sentences = [
        random.choice(form["openings"]),
        *_facts(random, topic),
        *random.sample(words["asides"], random.randint(0, 2)),
        f"{random.choice(form['requests'])} {random.choice(topic['wishes'])}.",
    ]
    citizen = f"{random.choice(words['surnames'])} {random.choice('АВГДЕИМНОС')}.{random.choice('АВИМНПС')}."
    return {
        "journal": form["journal"],
        "kind": form["kind"],
        "correspondent": random.choice(form.get("senders", [citizen])),
        "summary": random.choice(topic["summaries"]).format(**place),
        "text": " ".join(sentences).format(**place),
        "rubrics": random.choice(rubrics_of(topic)),
        "urgency": "Оперативно" if form["journal"] == "incoming" and random.random() < 0.15 else "",
    }


def _handling(
    random: Random, topic: dict[str, Any], at: datetime, today: datetime, calendar: Calendar
) -> dict[str, str]:
    units = {unit["name"]: [name for name, _ in unit["staff"]] for unit in town()["units"]}
    office, *departments = list(units)[1:]
    head, *staff = units[topic["unit"] if random.random() < 0.93 else random.choice(departments)]
    usual = staff[topic["specialist"] % len(staff)]
    chain = [head, usual if random.random() < 0.8 else random.choice(staff)]
    if random.random() < 0.15:
        chain.append(random.choice([name for name in staff if name != chain[-1]]))
    helper = [units[random.choice(departments)][0]] if random.random() < 0.1 else []

    def working_day_after(days: float) -> date:
        return calendar.moved(at.date() + timedelta(max(days, 1)), Period.Shift.BACK, at.date())

    took = topic["days"] * random.lognormvariate(0, 0.45)
    completed = _moment(working_day_after(took), random.randint(OPENS, CLOSES))
    forgotten = (today - at).days < 50 and random.random() < 0.15
    return {
        "registrar": random.choice(units[office]),
        "department": office,
        "addressee": employee(0, 0),
        "executors": "; ".join([" > ".join(chain), *helper]),
        "due_on": working_day_after(30).isoformat(),
        "completed_at": "" if completed > today or forgotten else completed.isoformat(timespec="minutes"),
    }
