from django.urls import path

from dms.control import api

urlpatterns = [
    path("control/", api.Start.as_view(), name="control-start"),
    path("control/tasks/<slug:name>/", api.TaskWorklist.as_view(), name="control-tasks"),
    path("control/documents/<slug:name>/", api.DocumentWorklist.as_view(), name="control-documents"),
    path("reports/discipline/", api.Discipline.as_view(), name="discipline"),
    path("reports/discipline/tasks/", api.DisciplineTasks.as_view(), name="discipline-tasks"),
    path("reports/appeals/", api.Appeals.as_view(), name="appeals"),
    path("reports/appeals/documents/", api.AppealsDocuments.as_view(), name="appeals-documents"),
]
