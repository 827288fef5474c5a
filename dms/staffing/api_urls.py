from django.urls import path

from dms.staffing import api

urlpatterns = [
    path("substitutions/", api.Substitutions.as_view(), name="substitutions"),
    path("substitutions/<int:pk>/end/", api.EndSubstitution.as_view(), name="substitution-end"),
    path("departures/", api.Departures.as_view(), name="departures"),
    path("departures/<int:pk>/undo/", api.UndoLeaving.as_view(), name="departure-undo"),
    path("employees/<int:pk>/handover/", api.Handover.as_view(), name="handover"),
]
