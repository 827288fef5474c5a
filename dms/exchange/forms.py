from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Journal
from dms.exchange.models import Upload
from dms.exchange.options import DATE_ORDERS, ImportOptions
from dms.exchange.readers.columns import CUSTOM, IGNORED, JOURNAL, RUBRIC_LIST

SOMEONE_NEW = "="


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"), max_length=500, help_text=_("CSV, XLSX, XLS or ODS; or a zip of a Docsvision export.")
    )
    rubric_list = forms.BooleanField(label=_("This is a list of rubrics"), required=False)


class PreviewForm(forms.Form):
    """What the last check found, as things to confirm or change."""

    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data)
        self.options, report = ImportOptions(**upload.options), upload.report or {}
        self.sheets, self.questions = report.get("sheets", []), report.get("questions", [])
        # A heading means the same on every sheet, so it is matched once.
        self.columns: dict[str, dict[str, Any]] = {}
        for column in (column for sheet in self.sheets for column in sheet["columns"]):
            self.columns.setdefault(column["heading"], column)
        vocabulary = RUBRIC_LIST if self.options.rubric_list else JOURNAL
        targets = [(column, vocabulary.label(column)) for column in vocabulary.columns]
        targets += [(CUSTOM, gettext("Custom field"))] if vocabulary is JOURNAL else []
        targets.append((IGNORED, gettext("Do not import")))
        for index, (heading, column) in enumerate(self.columns.items()):
            self._choice(f"column_{index}", heading, targets, column["column"])
        for index, question in enumerate(self.questions):
            choices = [(choice["value"], choice["label"]) for choice in question["choices"]]
            label = gettext("Who is “%(name)s”? %(place)s") % question
            self._choice(f"name_{index}", label, [("", "—"), *choices, (SOMEONE_NEW, gettext("Someone else"))], "")
        for index, sheet in enumerate(self.sheets if len(self.sheets) > 1 else ()):
            skipped = sheet["name"] in self.options.skipped_sheets
            self.fields[f"skip_{index}"] = forms.BooleanField(
                label=gettext("Leave out"), required=False, initial=skipped
            )
        if not self.options.rubric_list:
            journals = [(name, name) for name in Journal.objects.order_by("id").values_list("name", flat=True)]
            journals.insert(0, ("", gettext("As the sheet is named, or else incoming")))
            self._choice("journal", gettext("Journal for rows that name none"), journals, self.options.journal)
        if self.sheets and not self.options.rubric_list:
            readings = [gettext("As the file's other dates show"), gettext("3 April"), gettext("4 March")]
            order = next((name for name, first in DATE_ORDERS.items() if first is self.options.day_first), "")
            self._choice(
                "dates", gettext("03/04/2026 means"), list(zip(["", *DATE_ORDERS], readings, strict=True)), order
            )

    def _choice(self, name: str, label: str, choices: list[tuple[str, str]], initial: str) -> None:
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, initial=initial, required=False)

    def column_rows(self) -> list[tuple[forms.BoundField, list[str]]]:
        return [(self[f"column_{index}"], column["samples"]) for index, column in enumerate(self.columns.values())]

    def sheet_rows(self) -> list[tuple[dict[str, Any], forms.BoundField | None]]:
        return [(sheet, self[f"skip_{n}"] if len(self.sheets) > 1 else None) for n, sheet in enumerate(self.sheets)]

    def name_fields(self) -> list[forms.BoundField]:
        return [self[f"name_{index}"] for index in range(len(self.questions))]

    def chosen_options(self) -> ImportOptions:
        data, columns, names = self.cleaned_data, dict(self.options.columns), dict(self.options.names)
        for index, (heading, column) in enumerate(self.columns.items()):
            if data[f"column_{index}"] not in ("", column["column"]):
                columns[heading] = data[f"column_{index}"]
        for index, question in enumerate(self.questions):
            if answer := data[f"name_{index}"]:
                names[question["name"]] = "" if answer == SOMEONE_NEW else answer
        skipped = [sheet["name"] for index, sheet in enumerate(self.sheets) if data.get(f"skip_{index}")]
        if not self.sheets:
            return replace(self.options, names=names, journal=data.get("journal", self.options.journal))
        day_first = DATE_ORDERS.get(data.get("dates", ""))
        return ImportOptions(data.get("journal", ""), self.options.rubric_list, columns, skipped, day_first, names)
