from django.urls import path

from dms.control.api import views

urlpatterns = [
    path("control/", views.Start.as_view(), name="control-start"),
    path("control/tasks/<slug:name>/", views.TaskWorklist.as_view(), name="control-tasks"),
    path("control/documents/<slug:name>/", views.DocumentWorklist.as_view(), name="control-documents"),
    path("reports/discipline/", views.Discipline.as_view(), name="discipline"),
    path("reports/discipline/tasks/", views.DisciplineTasks.as_view(), name="discipline-tasks"),
]
