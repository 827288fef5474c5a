"""What all page forms share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict

LONGEST_ID = 18


class Renderer(TemplatesSetting):
    form_template_name = "web/form.html"
    field_template_name = "web/field.html"


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Put a change function's refusal beside the field it names, keeping all that was typed."""
    try:
        yield
    except Conflict as conflict:
        form.add_error(None, str(conflict))
    except ValidationError as refusal:
        by_field = refusal.message_dict if hasattr(refusal, "error_dict") else {NON_FIELD_ERRORS: refusal.messages}
        for name, messages in by_field.items():
            form.add_error(name if name in form.fields else None, ValidationError(messages))


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class Picker(forms.Select):
    """Picks an entry of a directory by typing. Only chosen entries are in the page; the rest load as needed."""

    def __init__(self, directory: str, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs)
        self.directory = directory

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        source = reverse("api:directory-list", args=[self.directory])
        data = {"data-picker": source, "data-unsettled": _("Choose an entry from the list, or clear this text.")}
        return super().get_context(name, value, (attrs or {}) | data)

    def optgroups(self, name: str, value: list[str], attrs: dict[str, Any] | None = None) -> list[Any]:
        source: Any = self.choices
        ids = [int(one) for one in value if one.isdecimal() and len(one) <= LONGEST_ID]
        chosen = source.queryset.in_bulk(ids) if ids else {}
        options = [self.create_option(name, pk, str(chosen[pk]), True, 0) for pk in ids if pk in chosen]
        blank = [] if self.allow_multiple_selected else [self.create_option(name, "", "", False, 0)]
        return [(None, blank + options, 0)]


class MultiPicker(Picker, forms.SelectMultiple):
    pass


class ChoicesField(forms.ModelMultipleChoiceField[Any]):
    def clean(self, value: Any) -> Any:
        # SQLite cannot compare with an integer this long, and Django guards only single lookups.
        if any(len(str(pk)) > LONGEST_ID for pk in value or []):
            raise ValidationError(self.error_messages["invalid_list"], code="invalid_list")
        return super().clean(value)


class IdsField(forms.Field):
    """The ids of the rows ticked in a table."""

    widget = forms.MultipleHiddenInput
    MOST = 500

    def to_python(self, value: Any) -> list[int]:
        ids = value or []
        if len(ids) > self.MOST or not all(one.isdecimal() and len(one) <= LONGEST_ID for one in ids):
            raise ValidationError(_("Give the ids of at most %(most)d rows.") % {"most": self.MOST})
        return list(map(int, ids))


class OrderedChoicesField(ChoicesField):
    """Several entries in the order chosen, where the first one leads."""

    def clean(self, value: Any) -> Any:
        chosen = {str(entry.pk): entry for entry in super().clean(value)}
        return [chosen[str(pk)] for pk in dict.fromkeys(value or [])]


def form_page(
    request: HttpRequest,
    form: forms.BaseForm,
    act: Callable[..., object],
    title: Any,
    back: str,
    template: str = "web/form_page.html",
    **context: Any,
) -> HttpResponse:
    """A page that is one form: call `act` with what was typed and go `back`, or show why not."""
    if form.is_valid():
        with refusals_shown_on(form):
            act(**form.cleaned_data)
            return redirect(back)
    return render(request, template, {"form": form, "title": title, "back": back, **context})


def posted(request: HttpRequest) -> Any:
    """A form's data. Unlike `request.POST or None`, it binds a form that was sent with every field empty."""
    return request.POST if request.method == "POST" else None
