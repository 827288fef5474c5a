from django.urls import path
from rest_framework.routers import SimpleRouter

from dms.resolutions.api.views import deadlines, queue, tasks

router = SimpleRouter(use_regex_path=False)
router.register("tasks", tasks.Tasks, "task")
router.register("extensions", deadlines.Extensions, "extension")
router.register("term-rules", deadlines.TermRules, "term-rule")

urlpatterns = [
    path("queue/", queue.Queue.as_view(), name="queue"),
    path("documents/<int:pk>/draft-resolution/", queue.DraftResolution.as_view(), name="draft-resolution"),
    path("documents/<int:pk>/draft-resolution/approve/", queue.ApproveDraft.as_view(), name="approve-resolution"),
    path("documents/<int:pk>/resolutions/", tasks.Resolutions.as_view(), name="resolutions"),
    path("documents/<int:pk>/term/", deadlines.DocumentDeadline.as_view(), name="document-term"),
    path("documents/<int:pk>/ask-extension/", deadlines.AskForDocument.as_view(), name="document-ask-extension"),
    path("documents/<int:pk>/extend/", deadlines.ExtendDocument.as_view(), name="document-extend"),
    path("calendar/<int:year>/", deadlines.Calendar.as_view(), name="calendar"),
    *router.urls,
]
