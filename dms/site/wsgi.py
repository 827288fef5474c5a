import gc
import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from dms.db.locks import write_queue
from dms.web.signals import serving_started

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dms.site.settings")

# Half of the server's threads stay free for reads while the write lock is stuck.
write_queue.limit = settings.WEB_THREADS // 2

application = get_wsgi_application()
# Load the views now, so that the first visitor does not wait for them.
get_resolver().reverse_dict  # noqa: B018
serving_started.send_robust(None)
# What is loaded now stays for good, and a full collection would stop a request to walk all of it.
gc.freeze()
