import json
import os
import sys
from typing import Any

from django.utils import translation

from dms.db.bulk import among
from dms.documents.models import Document
from dms.exchange.exporter.journal import export_journal
from dms.jobs.children import exit_with_parent, yield_processor
from dms.people.models import User
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = "Internal: the child process in which the web server writes a long journal. It reads one line of JSON."

    def handle(self, *args: Any, **options: Any) -> None:
        order = json.loads(sys.stdin.readline())
        exit_with_parent()
        yield_processor()
        translation.activate(order.pop("language"))
        user, documents = User.objects.get(pk=order.pop("user")), Document.objects.filter(among(order.pop("ids")))
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as out:
            export_journal(user, documents, out, **order)
