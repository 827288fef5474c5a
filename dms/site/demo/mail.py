"""Two years of invented mail, ending today."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import Any

from django.utils import timezone

from dms.exchange.readers.rows import Row, read_row
from dms.site.demo.town import rubrics_of, town

DOCUMENTS = 2000
DAYS = 730


def invented_rows() -> Iterator[Row]:
    random = Random(1)
    today = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    moments = (today - timedelta(random.randint(1, DAYS), minutes=-random.randint(540, 1050)) for _ in range(DOCUMENTS))
    for index, at in enumerate(sorted(moments)):
        topics = [topic for topic in town()["topics"] if _is_topical(topic, at.month, (today - at).days)]
        [topic] = random.choices(topics, [topic["weight"] for topic in topics])
        cells = invented_letter(random, topic) | _handling(random, topic, at, today)
        yield read_row(cells | {"external_id": f"demo-{index + 1}", "registered_at": at.isoformat()})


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


def _handling(random: Random, topic: dict[str, Any], at: datetime, today: datetime) -> dict[str, str]:
    units = {unit["name"]: [name for name, _ in unit["staff"]] for unit in town()["units"]}
    office, *departments = list(units)[1:]
    head, *staff = units[topic["unit"] if random.random() < 0.93 else random.choice(departments)]
    usual = staff[topic["specialist"] % len(staff)]
    chain = [head, usual if random.random() < 0.8 else random.choice(staff)]
    if random.random() < 0.15:
        chain.append(random.choice([name for name in staff if name != chain[-1]]))
    helper = [units[random.choice(departments)][0]] if random.random() < 0.1 else []
    completed = at + timedelta(topic["days"] * random.lognormvariate(0, 0.45))
    forgotten = (today - at).days < 50 and random.random() < 0.15
    return {
        "registrar": random.choice(units[office]),
        "department": office,
        "executors": "; ".join([" > ".join(chain), *helper]),
        "due_on": (at + timedelta(30)).date().isoformat(),
        "completed_at": "" if completed > today or forgotten else completed.isoformat(timespec="minutes"),
    }
