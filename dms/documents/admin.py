from django.contrib import admin

from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.people.admin import NamedAdmin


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


admin.site.register(Kind, NamedAdmin)
