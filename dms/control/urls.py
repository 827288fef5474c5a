from django.urls import path

from dms.control import list_pages, report_pages

app_name = "control"

urlpatterns = [
    path("control/tasks/<slug:name>/", list_pages.worklist, {"kind": "tasks"}, name="tasks"),
    path("control/documents/<slug:name>/", list_pages.worklist, {"kind": "documents"}, name="documents"),
    path("control/discipline/", report_pages.discipline, name="discipline"),
    path("control/discipline/tasks/", report_pages.discipline_tasks, name="discipline-tasks"),
    path("control/appeals/", report_pages.appeals, name="appeals"),
    path("control/appeals/documents/", report_pages.appeals_documents, name="appeals-documents"),
]
