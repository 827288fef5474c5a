from django.urls import path

from dms.resolutions.views import drafts, queue, tasks

app_name = "resolutions"

urlpatterns = [
    path("queue/", queue.waiting, name="queue"),
    path("queue/<slug:name>/<int:pk>/", queue.screen, name="queue-screen"),
    path("tasks/<int:pk>/<slug:name>/", tasks.take_step, name="step"),
    path("documents/<int:pk>/resolution/", tasks.write, name="write"),
    path("documents/<int:pk>/draft-resolution/", drafts.prepare, name="draft"),
    path("documents/<int:pk>/draft-resolution/withdraw/", drafts.withdraw, name="withdraw-draft"),
    path("documents/<int:pk>/extend/", tasks.extend_document, name="extend"),
    path("resolutions/<int:pk>/slip/", tasks.slip, name="slip"),
    path("extensions/<int:pk>/grant/", tasks.grant, name="grant"),
    path("extensions/<int:pk>/refuse/", tasks.refuse, name="refuse"),
]
