from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.documents.visibility import known_correspondents
from dms.people.admin import NamedAdmin
from dms.people.models import Correspondent
from dms.people.permissions import current_user


@admin.register(Journal)
class JournalAdmin(NamedAdmin):
    list_display = ["name", "type", "pattern"]
    autocomplete_fields = ["keepers"]


@admin.register(Urgency)
class UrgencyAdmin(NamedAdmin):
    list_display = ["name", "rank"]


@admin.register(Rubric)
class RubricAdmin(NamedAdmin):
    list_display = ["name", "code", "parent", "responsible", "retired"]
    list_filter = ["retired"]
    list_select_related = ["parent", "responsible"]
    search_fields = ["key", "code"]
    autocomplete_fields = ["parent", "responsible", "maps_to"]


@admin.register(CustomField)
class CustomFieldAdmin(NamedAdmin):
    list_display = ["name", "filled_later"]


@admin.register(Correspondent)
class CorrespondentAdmin(NamedAdmin):
    list_display = ["name", "is_citizen", "address", "email"]
    list_filter = ["is_citizen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Correspondent]:
        return known_correspondents(current_user(request))


admin.site.register(Kind, NamedAdmin)
