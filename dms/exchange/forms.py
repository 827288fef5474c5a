from copy import deepcopy
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Journal
from dms.exchange.models import Upload
from dms.exchange.options import DATE_ORDERS, ImportOptions
from dms.exchange.readers.columns import JOURNAL, RUBRIC_LIST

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
        # A heading is matched once for all the sheets on which it is read alike.
        columns: dict[tuple[str, str], dict[str, Any]] = {}
        for sheet in self.sheets:
            for column in sheet["columns"]:
                found = columns.setdefault((column["heading"], column["column"]), column | {"sheets": []})
                found["sheets"].append(sheet["name"])
        self.columns = list(columns.values())
        vocabulary = RUBRIC_LIST if self.options.rubric_list else JOURNAL
        targets = list(vocabulary.choices().items())
        for index, column in enumerate(self.columns):
            self._choice(f"column_{index}", column["heading"], targets, column["column"])
        for index, question in enumerate(self.questions):
            choices = [("", "—"), *((choice["value"], choice["label"]) for choice in question["choices"])]
            choices += [(SOMEONE_NEW, gettext("None of these: add a new one"))] if _option(question) == "names" else []
            self._choice(f"question_{index}", question.get("text", question["name"]), choices, "")
            self.fields[f"question_{index}"].help_text = escape(question["place"])
        journals = [(name, name) for name in Journal.objects.order_by("id").values_list("name", flat=True)]
        for index, sheet in enumerate(self.sheets if len(self.sheets) > 1 else ()):
            skipped = sheet["name"] in self.options.skipped_sheets
            self.fields[f"skip_{index}"] = forms.BooleanField(
                label=gettext("Leave out"), required=False, initial=skipped
            )
            if sheet.get("journal"):
                self._choice(f"sheet_{index}", sheet["name"], journals, sheet["journal"])
        if not self.options.rubric_list:
            journals = [("", gettext("As the sheet shows, or else incoming")), *journals]
            self._choice("journal", gettext("Journal for rows that name none"), journals, self.options.journal)
        if self.sheets and not self.options.rubric_list:
            readings = [gettext("As the file's other dates show"), gettext("3 April"), gettext("4 March")]
            order = next((name for name, first in DATE_ORDERS.items() if first is self.options.day_first), "")
            self._choice(
                "dates", gettext("03/04/2026 means"), list(zip(["", *DATE_ORDERS], readings, strict=True)), order
            )

    def _choice(self, name: str, label: str, choices: list[tuple[str, str]], initial: str) -> None:
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, initial=initial, required=False)
        self.fields[name].widget.attrs["aria-label"] = label

    def column_rows(self) -> list[dict[str, Any]]:
        return [column | {"field": self[f"column_{index}"]} for index, column in enumerate(self.columns)]

    def sheet_rows(self) -> list[dict[str, Any]]:
        fields = {field.name: field for field in self}
        return [
            {"journal": "", **sheet, "field": fields.get(f"sheet_{index}"), "skip": fields.get(f"skip_{index}")}
            for index, sheet in enumerate(self.sheets)
        ]

    def question_fields(self) -> list[forms.BoundField]:
        return [self[f"question_{index}"] for index in range(len(self.questions))]

    def chosen_options(self) -> ImportOptions:
        data, options = self.cleaned_data, deepcopy(self.options)
        options.journal = data.get("journal", options.journal)
        for index, column in enumerate(self.columns):
            if data[f"column_{index}"] not in ("", column["column"]):
                options.columns[column["heading"]] = data[f"column_{index}"]
        for index, question in enumerate(self.questions):
            if answer := data[f"question_{index}"]:
                getattr(options, _option(question))[question["name"]] = "" if answer == SOMEONE_NEW else answer
        for index, sheet in enumerate(self.sheets):
            if data.get(f"sheet_{index}") not in (None, "", sheet.get("journal")):
                options.sheet_journals[sheet["name"]] = data[f"sheet_{index}"]
        if self.sheets:
            options.skipped_sheets = [one["name"] for index, one in enumerate(self.sheets) if data.get(f"skip_{index}")]
            options.day_first = DATE_ORDERS.get(data.get("dates", ""))
        return options


def _option(question: dict[str, str]) -> str:
    """A stored report may be from a release that asked only about names."""
    return question.get("option", "names")
