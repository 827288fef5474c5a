from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from dms.appeals.models import Ground
from dms.people.directory_admin import NamedAdmin


@admin.register(Ground)
class GroundAdmin(NamedAdmin):
    icon = "scale"
    description = _("When an appeal may be left without a reply, and what the citizen is told.")
    list_display = ["name", "article"]
