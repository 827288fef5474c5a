"""Which of the office's journals a row or a sheet belongs to."""

import re
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.documents.models import Journal
from dms.documents.numbers import count_in
from dms.exchange.options import ImportOptions
from dms.text.names import fold

# In order: “Входящие обращения” are appeals, and “Ответы на обращения” are outgoing.
TYPE_WORDS = {
    Journal.Type.OUTGOING: r"\bисх(?:\b|\d|одящ|одяшк)|\bотправляем|\bответы\b|\boutgoing",
    Journal.Type.APPEALS: r"\bобращен|\bжалоб|\bог\b|\bappeals",
    Journal.Type.INTERNAL: r"\bвнутр|\bприказ(?:ы|ов)\b|\bраспоряжени[яй]|\bслужебн\w+ запис|\binternal",
    Journal.Type.INCOMING: r"\bвх(?:\b|\d|одящ)|\bпоступающ|\bincoming",
}

_folded = lru_cache(1000)(fold)


def journal_type_in(name: str) -> str | None:
    text = _folded(name).replace("_", " ")
    types = [one for one, words in TYPE_WORDS.items() if re.search(words, text)]
    both_ways = {Journal.Type.INCOMING, Journal.Type.OUTGOING} <= set(types)
    return types[0] if types and not both_ways else None


class Destinations:
    def __init__(self, options: ImportOptions) -> None:
        self.options, self.stored = options, list(Journal.objects.order_by("id"))
        self.by_name = {one.type: one for one in reversed(self.stored)} | {
            one.key: one for one in reversed(self.stored)
        }
        self.default = self._existing(options.journal or Journal.Type.INCOMING)

    def _existing(self, name: str) -> Journal:
        if fold(name) not in self.by_name:
            message = _("There is no journal “%(name)s”. The journals are: %(names)s.")
            raise ValidationError(message % {"name": name, "names": "; ".join(one.name for one in self.stored)})
        return self.by_name[fold(name)]

    def named(self, name: str) -> Journal:
        """An unknown name is a new journal, not yet saved, of the type that the name tells."""
        if (key := _folded(name)) not in self.by_name:
            self.by_name[key] = Journal(name=name, type=journal_type_in(name) or Journal.Type.INCOMING)
        return self.by_name[key]

    def of_sheet(self, name: str, titles: list[str], number_heading: str, numbers: list[str]) -> Journal | None:
        """As chosen; or else as its name, its titles, the heading of its numbers or the numbers themselves tell."""
        if chosen := self.options.sheet_journals.get(name) or self.options.journal:
            return self._existing(chosen)
        if called := next(filter(None, map(self.called, [name, *titles])), None):
            return called
        fitting = [
            journal
            for journal in self.stored
            if numbers and journal.pattern.strip("{n}") and all(count_in(one, journal) is not None for one in numbers)
        ]
        return fitting[0] if len(fitting) == 1 else self.called(number_heading)

    def called(self, text: str) -> Journal | None:
        """The journal with the longest name that the text holds, or else the first of the type that it tells."""
        kind, key = journal_type_in(text), fold(text)
        named = [
            one
            for one in self.stored
            if one.key == key or (re.search(rf"\b{re.escape(one.key)}\b", key) and journal_type_in(one.name) == kind)
        ]
        return max(named, key=lambda one: len(one.key), default=None) or self.by_name.get(kind or "")
