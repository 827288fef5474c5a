from django.urls import path

from dms.notices import views

app_name = "notices"

urlpatterns = [
    path("notices/", views.notice_list, name="list"),
    path("notices/read/", views.read_all, name="read-all"),
    path("notices/<int:pk>/open/", views.open_notice, name="open"),
]
