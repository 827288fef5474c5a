from django.urls import path
from rest_framework.routers import SimpleRouter

from dms.resolutions.api.views import deadlines, tasks

router = SimpleRouter(use_regex_path=False)
router.register("tasks", tasks.Tasks, "task")
router.register("extensions", deadlines.Extensions, "extension")
router.register("term-rules", deadlines.TermRules, "term-rule")

urlpatterns = [
    path("documents/<int:pk>/resolutions/", tasks.Resolutions.as_view(), name="resolutions"),
    path("documents/<int:pk>/term/", deadlines.DocumentDeadline.as_view(), name="document-term"),
    path("documents/<int:pk>/ask-extension/", deadlines.AskForDocument.as_view(), name="document-ask-extension"),
    path("documents/<int:pk>/extend/", deadlines.ExtendDocument.as_view(), name="document-extend"),
    path("calendar/<int:year>/", deadlines.Calendar.as_view(), name="calendar"),
    *router.urls,
]
