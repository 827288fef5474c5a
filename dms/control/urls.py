from django.urls import path

from dms.control.views import my_tasks, reports, worklists

app_name = "control"

urlpatterns = [
    path("tasks/", my_tasks.my_tasks, name="my-tasks"),
    path("control/tasks/<slug:name>/", worklists.worklist, {"kind": "tasks"}, name="tasks"),
    path("control/documents/<slug:name>/", worklists.worklist, {"kind": "documents"}, name="documents"),
    path("control/discipline/", reports.discipline, name="discipline"),
    path("control/discipline/tasks/", reports.discipline_tasks, name="discipline-tasks"),
]
