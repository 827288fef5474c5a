from django.urls import path

from dms.staffing.api import views

urlpatterns = [
    path("substitutions/", views.Substitutions.as_view(), name="substitutions"),
    path("substitutions/<int:pk>/end/", views.EndSubstitution.as_view(), name="substitution-end"),
    path("departures/", views.Departures.as_view(), name="departures"),
    path("departures/<int:pk>/undo/", views.UndoLeaving.as_view(), name="departure-undo"),
    path("employees/<int:pk>/merge/", views.Merge.as_view(), name="employee-merge"),
    path("employees/<int:pk>/handover/", views.Handover.as_view(), name="handover"),
]
