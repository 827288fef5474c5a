from django.urls import path

from dms.notices.api import views

urlpatterns = [
    path("notices/", views.NoticeList.as_view(), name="notices"),
    path("notices/read/", views.ReadAll.as_view(), name="notices-read"),
    path("notices/<int:pk>/read/", views.ReadNotice.as_view(), name="notice-read"),
]
