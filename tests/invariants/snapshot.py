"""The office's rows at one moment, and what can be told from them without asking the product."""

from django.utils import timezone

from dms.documents.models import Document, Journal, Participant
from dms.people.models import Party, Substitution, User
from dms.resolutions.models import Task

LIVE = ("open", "reported", "returned")

WATCHED = [Party, User, Substitution, Journal, Document, Participant, Task]


def watch(*models):
    """Have every snapshot hold these tables too."""
    WATCHED.extend(model for model in models if model not in WATCHED)


def columns(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


class Snapshot:
    """`snapshot[Model]` is that table's rows by id."""

    def __init__(self):
        self.today = timezone.localdate()
        self._tables = {model: {row.pk: row for row in model._base_manager.order_by("pk")} for model in WATCHED}
        self._values = {model: {pk: columns(row) for pk, row in rows.items()} for model, rows in self._tables.items()}

    def __getitem__(self, model):
        return self._tables[model]

    def all(self, model, **wanted):
        """The rows with these values; a tuple allows any of its own."""
        allowed = [(name, value if isinstance(value, tuple) else (value,)) for name, value in wanted.items()]
        return [row for row in self[model].values() if all(getattr(row, name) in values for name, values in allowed)]

    def changes(self, before, model):
        """(old row or None, new row) for each row that differs from what it was."""
        old, new = before._values[model], self._values[model]
        return [(before[model].get(pk), row) for pk, row in self[model].items() if old.get(pk) != new[pk]]

    def differs(self, before, *models):
        return any(before._values[model] != self._values[model] for model in models or WATCHED)

    def text(self):
        return str(self._values)

    def journal_type(self, document):
        return self[Journal][document.journal_id].type

    def documents(self, *journal_types, **wanted):
        return [one for one in self.all(Document, **wanted) if self.journal_type(one) in journal_types]

    def live_work(self, **wanted):
        return self.all(Task, **{"state": LIVE, "role": ("lead", "co")} | wanted)

    def users(self, **wanted):
        return self.all(User, is_active=True, **wanted)

    def staff(self, **wanted):
        return self.all(Party, left_on=None, **wanted)

    def with_units(self, party_id):
        """The party and the units that it heads."""
        return {party_id, *(unit.pk for unit in self.all(Party, is_unit=True, manager_id=party_id))}

    def acts_as(self, user, document):
        """The parties whose work on this document is the user's, substitution included."""
        parties = self.with_units(user.party_id)
        for one in self.all(Substitution, substitute_id=user.party_id) if document.access == "ordinary" else ():
            if one.starts_on <= self.today <= one.ends_on:
                parties |= self.with_units(one.absent_id)
        return parties

    def users_for(self, party_id, document):
        return [user for user in self.users() if party_id in self.acts_as(user, document)]

    def involved(self, document):
        parties = {one.party_id for one in self.all(Participant, document_id=document.pk)}
        return [user for user in self.users() if parties & self.acts_as(user, document)]

    def clerks(self, document):
        """Those who are likely to be allowed to keep this card."""
        if document.access == "ordinary":
            return self.users(role="clerk", keeps_every_journal=True)
        return [user for user in self.involved(document) if user.role == "clerk"]

    def managers(self, document):
        return [user for user in self.involved(document) if user.role == "manager"]
