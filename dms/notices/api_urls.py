from django.urls import path

from dms.notices import api

urlpatterns = [
    path("notices/", api.NoticeList.as_view(), name="notices"),
    path("notices/read/", api.ReadAll.as_view(), name="notices-read"),
    path("notices/<int:pk>/read/", api.ReadNotice.as_view(), name="notice-read"),
]
