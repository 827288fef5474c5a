"""The base of the administration pages: Django's forms and checks, in Dyak's frame, tables and words."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import label_for_field, lookup_field
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import DateField, Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from dms.db.transaction import change
from dms.people.actions.directories import ENTRY_SAVED, check_entry, delete_entry, save_entry
from dms.people.permissions import current_user
from dms.text.names import fold
from dms.web.forms import DayInput, IdsField, MultiPicker, Picker, form_page, posted, refusals_shown_on
from dms.web.tables import Column, Table, list_view

# The directories too long for a drop-down list, by model.
PICKERS = {"party": "executors", "rubric": "rubrics", "kind": "kinds", "correspondent": "correspondents"}


class EntryForm(forms.ModelForm[Any]):
    def full_clean(self) -> None:
        super().full_clean()
        if self.is_valid():
            with refusals_shown_on(self):
                check_entry(self.instance)


class DirectoryAdmin(admin.ModelAdmin[Any]):
    """Changes things only through `save_entry` and `delete_entry`.

    Django's own titles and messages put the model's name into a sentence, where Russian would need another case.
    """

    form = EntryForm
    # What the list of directories shows. One without a description is left out of it.
    icon = "folder"
    description: StrOrPromise = ""
    # A field's directory, where it is narrower than that in `PICKERS`.
    pickers: dict[str, str] = {}
    list_template = "admin/list.html"

    def get_urls(self) -> list[URLPattern]:
        """Django's page of history would show another log than Dyak's."""
        return [route for route in super().get_urls() if route.name and not route.name.endswith("_history")]

    def url(self, page: str, *arguments: Any) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{page}", args=arguments)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "POST":
            return self._act_on_ticked(request)
        context = {
            "admin": self,
            "add_url": self.has_add_permission(request) and self.url("add"),
            "actions": [self.get_action(name) for name in self.actions or ()],
        }
        title = capfirst(self.opts.verbose_name_plural) or ""
        return list_view(request, self.get_table(request), title, self.list_template, **context)

    def get_table(self, request: HttpRequest) -> Table:
        rows, _may_repeat = self.get_search_results(request, self.get_queryset(request), request.GET.get("q", ""))
        if not isinstance(self.list_select_related, bool):
            rows = rows.select_related(*self.list_select_related)
        order, *_ties = self.get_ordering(request) or self.opts.ordering or ["id"]
        return Table(rows, request, columns=self.get_columns(), ordering=order, selectable=bool(self.actions))

    def get_columns(self) -> list[Column]:
        def value(name: str, row: Model) -> Any:
            found = lookup_field(name, row, self)[2]
            return getattr(row, f"get_{name}_display", lambda: found)()

        fields = {field.name for field in self.opts.fields if not field.is_relation}
        return [
            Column(
                name,
                capfirst(str(label_for_field(name, self.model, self))),
                partial(value, name),
                link=None if index else lambda row: self.url("change", row.pk),
                order_by="key" if name == "name" else name if name in fields else "",
                css="" if index else "main",
            )
            for index, name in enumerate(map(str, self.list_display))
        ]

    def _act_on_ticked(self, request: HttpRequest) -> HttpResponse:
        name = request.POST.get("action", "")
        if name not in (self.actions or ()):
            raise ValidationError(_("Choose what to do."))
        ticked = self.get_queryset(request).filter(pk__in=IdsField().clean(request.POST.getlist("ids")))
        getattr(self, name)(request, ticked)
        return redirect(request.get_full_path())

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        related = db_field.related_model and db_field.related_model._meta.model_name
        if directory := self.pickers.get(db_field.name) or PICKERS.get(related):
            kwargs["widget"] = (MultiPicker if db_field.many_to_many else Picker)(directory)
        elif db_field.many_to_many:
            kwargs["widget"] = forms.CheckboxSelectMultiple
        elif type(db_field) is DateField:
            kwargs["widget"] = DayInput
        elif db_field.get_internal_type() == "TextField":
            kwargs["widget"] = forms.Textarea({"rows": 3})
        return db_field.formfield(**kwargs)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if object_id is not None and self.get_object(request, object_id) is None:
            raise Http404
        context = {"title": capfirst(self.opts.verbose_name), "admin": self, **(extra_context or {})}
        # The form's checks, the entry and its many-to-many fields are one change.
        with change() if request.method == "POST" else nullcontext():
            return super().changeform_view(request, object_id, form_url, context)

    def links_of(self, entry: Any) -> list[tuple[StrOrPromise, str]]:
        """(label, address) of what else can be done to an entry."""
        return []

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        entry = context["original"]
        context["links"] = self.links_of(entry) if entry else []
        context["back"] = self.url("changelist")
        context["delete_url"] = entry and self.has_delete_permission(request, entry) and self.url("delete", entry.pk)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Model, form: Any, change: bool) -> None:
        save_entry(current_user(request), obj)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        entry = form.instance
        for name in (field.name for field in entry._meta.many_to_many if field.name in form.changed_data):
            ids = [[one.pk for one in form.initial.get(name, [])], [one.pk for one in form.cleaned_data[name]]]
            directory = entry._meta.label_lower
            ENTRY_SAVED.record(
                current_user(request), directory=directory, id=entry.pk, note=str(entry), changes={name: ids}
            )

    def response_change(self, request: HttpRequest, obj: Model, *more: Any) -> HttpResponse:
        messages.success(request, _("Saved: %(entry)s") % {"entry": obj})
        return redirect(request.get_full_path() if "_addanother" in request.POST else self.url("changelist"))

    def response_add(self, request: HttpRequest, obj: Model, post_url_continue: str | None = None) -> HttpResponse:
        return self.response_change(request, obj)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """Django would list what protects an entry, and that may be a document which this admin must not see."""
        entry = self.get_object(request, object_id)
        if entry is None:
            raise Http404
        if not self.has_delete_permission(request, entry):
            raise PermissionDenied
        return form_page(
            request,
            forms.Form(posted(request)),
            partial(delete_entry, current_user(request), entry),
            _("Delete “%(entry)s”?") % {"entry": entry},
            self.url("changelist"),
            lead=_("An entry that cards or other entries use cannot be deleted."),
            submit=_("Delete"),
        )


class NamedAdmin(DirectoryAdmin):
    search_fields = ["key"]
    ordering = ["key"]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return super().get_search_results(request, queryset, fold(search_term))
