from django.urls import path

from dms.resolutions import views

app_name = "resolutions"

urlpatterns = [path("tasks/", views.my_tasks, name="my-tasks")]
