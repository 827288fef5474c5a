from django.urls import path

from dms.files import views

app_name = "files"

urlpatterns = [
    path("documents/<int:pk>/files/", views.panel, name="panel"),
    path("documents/<int:pk>/files/attach/", views.attach, name="attach"),
    path("files/<int:pk>/", views.preview, name="preview"),
    path("files/<int:pk>/download/", views.download, name="download"),
    path("files/<int:pk>/inline/", views.download, {"inline": True}, name="inline"),
    path("files/<int:pk>/pages/", views.pages, name="pages"),
    path("files/<int:pk>/pages/<int:number>/", views.page_picture, name="page"),
    path("files/<int:pk>/remove/", views.remove, name="remove"),
    path("uploads/", views.upload, name="upload"),
    path("uploads/<uuid:pk>/", views.upload_reading, name="upload-reading"),
    path("uploads/<uuid:pk>/inline/", views.upload_inline, name="upload-inline"),
]
