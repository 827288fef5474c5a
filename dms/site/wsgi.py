import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from dms.web.signals import serving_started

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dms.site.settings")

application = get_wsgi_application()
# Load the views now, so that the first visitor does not wait for them.
get_resolver().reverse_dict  # noqa: B018
serving_started.send_robust(None)
# What is loaded now stays for good, and a full collection would stop a request to walk all of it.
gc.freeze()
