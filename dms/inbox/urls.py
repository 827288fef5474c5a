from django.urls import path

from dms.inbox.views import item, printing, queue, regrouping

app_name = "inbox"

urlpatterns = [
    path("inbox/", queue.queue, name="queue"),
    path("inbox/done/", queue.done, name="done"),
    path("inbox/add/", queue.add, name="add"),
    path("inbox/register/", queue.register_many, name="register-many"),
    path("inbox/reject/", queue.reject, name="reject"),
    path("inbox/regroup/", regrouping.regroup, name="regroup"),
    path("inbox/first/", item.first, name="first"),
    path("inbox/separator/", printing.separator, name="separator"),
    path("inbox/<int:pk>/", item.item_page, name="item"),
    path("inbox/<int:pk>/skip/", item.skip, name="skip"),
    path("inbox/<int:pk>/hold/", item.hold, name="hold"),
    path("inbox/<int:pk>/attach/", item.attach, name="attach"),
    path("inbox/<int:pk>/restore/", item.restore, name="restore"),
    path("inbox/<int:pk>/undo-regrouping/", regrouping.undo, name="undo-regrouping"),
    path("inbox/<int:pk>/files/<int:file>/", item.pages, name="pages"),
    path("inbox/<int:pk>/files/<int:file>/<int:number>/", item.picture, name="picture"),
    path("inbox/<int:pk>/files/<int:file>/download/", item.download, name="download"),
    path("stamps/", printing.stamps, name="stamps"),
]
