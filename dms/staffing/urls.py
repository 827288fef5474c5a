from django.urls import path

from dms.staffing import views

app_name = "staffing"

urlpatterns = [
    path("substitutions/", views.substitution_list, name="substitutions"),
    path("substitutions/<int:pk>/end/", views.end_substitution, name="end-substitution"),
    path("departures/", views.departure_list, name="departures"),
    path("departures/<int:pk>/undo/", views.undo_leaving, name="undo-leaving"),
    path("employees/merge/", views.merge, name="merge"),
    path("employees/<int:pk>/handover/", views.handover, name="handover"),
]
