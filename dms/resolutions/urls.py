from django.urls import path

from dms.resolutions import desk_page, views

app_name = "resolutions"

urlpatterns = [
    path("tasks/", desk_page.my_tasks, name="my-tasks"),
    path("tasks/<int:pk>/<slug:name>/", views.step, name="step"),
    path("documents/<int:pk>/resolution/", views.write, name="write"),
    path("documents/<int:pk>/extend/", views.extend_document, name="extend"),
    path("resolutions/<int:pk>/slip/", views.slip, name="slip"),
    path("extensions/<int:pk>/grant/", views.grant, name="grant"),
    path("extensions/<int:pk>/refuse/", views.refuse, name="refuse"),
]
