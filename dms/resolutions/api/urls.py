from django.urls import path
from rest_framework.routers import SimpleRouter

from dms.resolutions.api import tasks, terms

router = SimpleRouter(use_regex_path=False)
router.register("tasks", tasks.Tasks, "task")
router.register("extensions", terms.Extensions, "extension")
router.register("term-rules", terms.TermRules, "term-rule")

urlpatterns = [
    path("documents/<int:pk>/resolutions/", tasks.Resolutions.as_view(), name="resolutions"),
    path("documents/<int:pk>/term/", terms.DocumentTerm.as_view(), name="document-term"),
    path("documents/<int:pk>/ask-extension/", terms.AskForDocument.as_view(), name="document-ask-extension"),
    path("documents/<int:pk>/extend/", terms.ExtendDocument.as_view(), name="document-extend"),
    path("calendar/<int:year>/", terms.Calendar.as_view(), name="calendar"),
    *router.urls,
]
