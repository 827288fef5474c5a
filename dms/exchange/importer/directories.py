"""From the names in a file to directory entries, and back.

Names are first collected, then matched all together, so that the result does not depend on the order of rows.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from dms.documents.models import CustomField, Journal, Rubric, Urgency
from dms.exchange.limits import LONGEST_ID
from dms.exchange.readers.columns import is_filled_later
from dms.exchange.readers.destinations import journal_type_in
from dms.exchange.readers.names import (
    is_unit_name,
    nominative,
    parse_person,
    reads_back,
    spelling_key,
    tagged,
    untagged,
)
from dms.exchange.readers.rows import PartyDetails
from dms.exchange.report import ImportReport, Question, quoted
from dms.people.models import Correspondent, FormerName, Party
from dms.people.named import LONGEST_NAME
from dms.text.names import fold
from dms.text.words import words

PATH_SEPARATOR = " / "
TOP = "/"
SOUNDS_URGENT = re.compile(r"(?<!не)(?<!не )(?<!бес)сроч|немедл|незамедл|безотлаг|экстрен")
STEM = 5


@dataclass(eq=False)
class Entry:
    """One that is stored, or one that the import will make if it needs it."""

    pk: int | None
    name: str
    tag: str = ""
    # A correspondent's address, or an employee's position.
    remark: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    links: dict[str, "Entry"] = field(default_factory=dict)


class Directory:
    def __init__(self, model: Any) -> None:
        self.model, self.of_people = model, model in (Party, Correspondent)
        self.by_pk: dict[int, Entry] = {}
        self.by_spelling: defaultdict[str, list[Entry]] = defaultdict(list)
        self.by_surname: defaultdict[str, list[Entry]] = defaultdict(list)
        self.by_tag: dict[tuple[str, str], Entry] = {}
        # By label, which has a correspondent's address on a second line: where it first stands, and who it is.
        self.wanted: dict[str, str] = {}
        self.found: dict[str, Entry] = {}
        self.units: set[str] = set()
        # The labels that let someone into a confidential or restricted card.
        self.admitted: set[str] = set()
        self.details: Mapping[str, PartyDetails] = {}
        self.adopted: list[Entry] = []
        self.made: list[int] = []
        self._load()

    def _load(self) -> None:
        rows = {row["id"]: row for row in self.model.objects.order_by("id").values()}
        for pk, row in rows.items():
            tag = _path_above(row, rows) if self.model is Rubric else row.get("external_id", "")
            self.by_pk[pk] = Entry(pk, row["name"], tag, row.get("address") or row.get("position", ""))
        for pk, entry in self.by_pk.items():
            survivor = pk
            while rows[survivor].get("merged_into_id"):
                survivor = rows[survivor]["merged_into_id"]
            self._index(self.by_pk[survivor], entry.name, entry.tag)
        for former in FormerName.objects.all() if self.model is Party else ():
            if entry_now := self.by_pk.get(former.party_id):
                self._index(entry_now, former.name, former.external_id)

    def _key(self, name: str) -> str:
        return spelling_key(name) if self.of_people else fold(name)

    def _tag_key(self, name: str, tag: str) -> tuple[str, str]:
        """A person's tag is an id, and outlives a change of name. A rubric's only says where it stands."""
        return "" if self.of_people else fold(name), fold(tag)

    def _index(self, entry: Entry, name: str, tag: str) -> Entry:
        if entry not in (namesakes := self.by_spelling[self._key(name)]):
            namesakes.append(entry)
        if tag:
            self.by_tag.setdefault(self._tag_key(name, tag), entry)
        if self.model is Party and (person := parse_person(name)) and entry not in self.by_surname[person.surname]:
            self.by_surname[person.surname].append(entry)
        return entry

    def _plan(self, name: str, tag: str = "", address: str = "") -> Entry:
        entry = Entry(None, name, tag, address)
        if self.model is CustomField:
            entry.fields["filled_later"] = is_filled_later(name)
        elif self.model is Journal:
            entry.fields["type"] = journal_type_in(name) or Journal.Type.INCOMING
        elif self.model is Correspondent:
            person = parse_person(name)
            entry.fields = {"external_id": tag, "address": address, "is_citizen": bool(person and person.given)}
        elif self.model is Party:
            known = self.details.get(tag) or PartyDetails(is_unit=name in self.units or is_unit_name(name))
            entry.fields = {"external_id": tag, "is_unit": known.is_unit, "position": known.position}
        elif self.model is Rubric and tag not in ("", TOP):
            above, _separator, parent = tag.rpartition(PATH_SEPARATOR)
            entry.links["parent"] = self._tagged(parent or tag, above or TOP, "", Counter())
        return self._index(entry, name, tag)

    def _others_of_surname(self, name: str) -> list[Entry]:
        """Employees whose name may be a longer or a shorter way to write this one."""
        if self.model is not Party or not (person := parse_person(name)):
            return []
        others = ((entry, parse_person(entry.name)) for entry in self.by_surname[person.surname])
        return [entry for entry, one in others if one and (one.abbreviates(person) or person.abbreviates(one))]

    def _urgencies_like(self, name: str) -> tuple[list[Entry], bool]:
        """`В.срочно` is `Весьма срочно`. An unknown word for haste must not become the lowest urgency unasked."""
        typed = words(name) if re.fullmatch(r"[а-я\W]+", fold(name)) else []
        spelled_out = [
            entry
            for entry in self.by_pk.values()
            if len(full := words(entry.name)) == len(typed)
            and all(word.startswith(short[:STEM]) for short, word in zip(typed, full, strict=True))
        ]
        if len(spelled_out) != 1 and SOUNDS_URGENT.search(fold(name)):
            return list(self.by_pk.values()), not self.by_pk
        return spelled_out, len(spelled_out) < 2

    def _undeclined(self, name: str, in_file: set[str]) -> str:
        """A doubtful dative is taken for one only if the name that it would stand for is known."""
        if not self.of_people or self.by_spelling[self._key(name)]:
            return name
        plain, sure = nominative(name)
        is_known = self._key(plain) in in_file or self.by_spelling[self._key(plain)] or self._others_of_surname(plain)
        return plain if sure or is_known else name

    def new_entries(self) -> list[Entry]:
        waiting = list(self.found.values())
        for entry in waiting:
            waiting += entry.links.values() if self.model is Rubric else ()
        return [entry for entry in dict.fromkeys(waiting) if entry.pk is None]

    def label(self, pk: int) -> str:
        """The name as an export writes it: tagged if it alone could be taken for another."""
        entry = self.by_pk[pk]
        if self.model not in (Party, Correspondent, Rubric):
            return entry.name
        alone = len(self.by_spelling[self._key(entry.name)]) < 2 and len(self._others_of_surname(entry.name)) < 2
        return entry.name if alone and reads_back(entry.name) else tagged(entry.name, entry.tag or str(pk))

    def want(self, label: str, place: str) -> None:
        self.wanted.setdefault(label, place)

    def resolve(self, answers: Mapping[str, str], report: ImportReport) -> None:
        """Decide which entry each wanted name is. What cannot be decided becomes a question."""
        self._want_superiors()
        answers = {fold(name): answer for name, answer in answers.items()}
        tags = Counter(self._key(name) for name, tag, _address in map(self._split, self.wanted) if tag)
        surnames = defaultdict(list)
        for person in filter(None, (parse_person(label) for label in self.wanted if self.model is Party)):
            surnames[person.surname].append(person)
        asked, in_file = set(), {self._key(label.partition("\n")[0]) for label in self.wanted if self.of_people}
        for label in sorted(self.wanted, key=self._precedence):
            (name, tag, address), place = self._split(label), self.wanted[label]
            if max(len(name), len(address)) > LONGEST_NAME or (self.of_people and len(tag) > LONGEST_ID):
                report.refuse(place, _("“%(value)s” is too long for a name or an address.") % quoted(label))
                continue
            if tag:
                self.found[label] = self._tagged(name, tag, address, tags)
                continue
            plain = self._undeclined(name, in_file)
            fitting, sure = self._candidates(plain, address, surnames)
            if label in self.admitted and fitting and not _is_named_in_full(plain, fitting[0]):
                sure = False
            if not sure and fold(name) in answers:
                answer = answers[fold(name)]
                chosen = [one for one in fitting if fold(answer) in (fold(self._choice(one)), fold(one.name))]
                fitting, sure = (chosen, True) if len(chosen) == 1 or not answer else (fitting, False)
            if sure:
                entry = self.found[label] = fitting[0] if fitting else self._plan(plain, address=address)
                if self.model in (Party, Urgency) and self._key(entry.name) != self._key(name):
                    report.warn(
                        place, _("“%(name)s” is taken to be “%(other)s”.") % {"name": name, "other": entry.name}
                    )
                elif self.model is Journal and not fitting:
                    report.warn(place, _("“%(name)s” is a new journal.") % {"name": name})
            elif fold(name) not in asked:
                asked.add(fold(name))
                choices = [{"value": self._choice(one), "label": self._described(one)} for one in fitting]
                text = _("Which of these is “%(name)s”?") % {"name": name}
                if label in self.admitted:
                    text += " " + _("They will see a card with restricted access.")
                question: Question = {"option": "names", "name": name, "place": place, "text": text, "choices": choices}
                report.questions.append(question)
        self._link_superiors()

    def _split(self, label: str) -> tuple[str, str, str]:
        label, _break, address = label.partition("\n")
        name, tag = untagged(label) if self.of_people or self.model is Rubric else (label, "")
        return name, tag, address

    def _precedence(self, label: str) -> tuple[bool, bool, int]:
        """Tagged names first, and fuller spellings before shorter ones."""
        person = parse_person(nominative(label)[0]) if self.model is Party else None
        _name, tag, address = self._split(label)
        return not tag, bool(address), -len(person.given + person.patronymic) if person else 0

    def _tagged(self, name: str, tag: str, address: str, tags: Counter[str]) -> Entry:
        if entry := self.by_tag.get(self._tag_key(name, tag)):
            return entry
        untold = [one for one in self.by_spelling[self._key(name)] if not one.tag]
        if entry := next((one for one in untold if str(one.pk) == tag), None):
            return entry
        # The office's only employee of this name is the file's only one: they keep their login and get their work.
        if self.model is Party and len(untold) == tags[self._key(name)] == 1 and not tag.isdecimal():
            untold[0].tag = tag
            self.adopted.append(untold[0])
            return self.by_tag.setdefault(self._tag_key(name, tag), untold[0])
        return self._plan(name, tag, address)

    def _candidates(self, name: str, address: str, surnames: Mapping[str, list[Any]]) -> tuple[list[Entry], bool]:
        """The entries that the name may mean, and whether that settles it. None at all means a new entry."""
        same = self.by_spelling[self._key(name)]
        if address:
            return [one for one in same if fold(one.remark) == fold(address)][:1], True
        same = [one for one in same if fold(one.name) == fold(name)] or same
        if self.model is Correspondent:
            same = [one for one in same if not one.remark] or same
        if not same and self.model is Urgency:
            return self._urgencies_like(name)
        if same or not (similar := self._others_of_surname(name)):
            return same, len(same) < 2
        # “Иванова А.П.” on the staff may be the file's Анна Петровна or its Алла Павловна.
        person, other = parse_person(name), parse_person(similar[0].name)
        assert person and other
        rivals = (one for one in surnames[person.surname] if other.abbreviates(one))
        return similar, len(similar) == 1 and all(one.abbreviates(person) or person.abbreviates(one) for one in rivals)

    def _choice(self, entry: Entry) -> str:
        if entry.pk:
            return self.label(entry.pk)
        return tagged(entry.name, entry.tag) if entry.tag else entry.name

    def _described(self, entry: Entry) -> str:
        return f"{self._choice(entry)} ({entry.remark})" if entry.remark else self._choice(entry)

    def _superiors(self, tag: str) -> dict[str, str]:
        known = self.details.get(tag) or PartyDetails()
        tags = {"unit": known.unit, "manager": known.manager}
        return {link: tagged(self.details[one].name, one) for link, one in tags.items() if one in self.details}

    def _want_superiors(self) -> None:
        waiting = list(self.wanted.items()) if self.details else []
        while waiting:
            label, place = waiting.pop()
            for superior in self._superiors(untagged(label)[1]).values():
                if superior not in self.wanted:
                    self.want(superior, place)
                    waiting.append((superior, place))

    def _link_superiors(self) -> None:
        for entry in self.found.values():
            for link, label in self._superiors(entry.tag).items() if entry.pk is None else ():
                above = superior = self.found.get(label)
                while above and above is not entry:
                    above = above.links.get(link)
                if superior and not above:
                    entry.links[link] = superior

    def id_of(self, label: str, *, create: bool) -> int:
        """With `create`, call it inside a change. Without, an entry yet to be made has a negative id."""
        entry = self.found[label]
        if entry.pk is None and create:
            self._make(entry)
        return entry.pk or -id(entry)

    def unlinked_new_entries(self) -> list[Entry]:
        """Those that can be made many at once, in the order of their first use."""
        entries = dict.fromkeys(self.found[label] for label in self.wanted)
        return [] if any(one.links for one in entries) else [one for one in entries if one.pk is None]

    def make_all(self, entries: Sequence[Entry]) -> None:
        saved = self.model.objects.bulk_create(self.model(name=one.name, **one.fields) for one in entries)
        for entry, one in zip(entries, saved, strict=True):
            entry.pk = one.pk
            self.made.append(one.pk)

    def _make(self, entry: Entry) -> None:
        waiting, made = [entry], []
        while waiting:
            one = waiting.pop()
            if one.pk is None:
                one.pk = self.model.objects.create(name=one.name, **one.fields).pk
                self.made.append(one.pk)
                waiting += one.links.values()
                made.append(one)
        for one in made:
            if one.links:
                self.model.objects.filter(pk=one.pk).update(**{link: above.pk for link, above in one.links.items()})


def _is_named_in_full(name: str, entry: Entry) -> bool:
    """A bare surname in an old journal may be a namesake who has long since left."""
    person = parse_person(name)
    return not person or bool(person.patronymic) or spelling_key(name) == spelling_key(entry.name)


def _path_above(rubric: dict[str, Any], rubrics: Mapping[int, dict[str, Any]]) -> str:
    names = []
    while rubric["parent_id"]:
        rubric = rubrics[rubric["parent_id"]]
        names.append(rubric["name"])
    return PATH_SEPARATOR.join(reversed(names)) or TOP


class Directories(dict[Any, Directory]):
    """Each directory by its model, loaded when first used."""

    def __missing__(self, model: Any) -> Directory:
        self[model] = Directory(model)
        return self[model]

    def take_made(self) -> Iterable[tuple[str, int]]:
        """The entries made since the last call."""
        for model, directory in self.items():
            made, directory.made = directory.made, []
            yield from ((model._meta.label, pk) for pk in made)
