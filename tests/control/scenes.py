"""Short ways to put work into an office, through the product's own changes."""

from datetime import date, datetime, time

import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from dms.documents.actions.registration import register_document
from dms.documents.models import Journal
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.actions.reports import accept_report, submit_report


def day(text):
    number, month = map(int, text.split("."))
    return date(2027, month, number)


def on(text, hour=12, minute=0):
    """Live at this time of the office's clock on a day of 2027."""
    moment = datetime.combine(day(text), time(hour, minute), timezone.get_current_timezone())
    return time_machine.travel(moment.timestamp())


def letter(office, summary="Ремонт дороги", **card):
    return register_document(office.clerk, {"summary": summary, "addressees": [office.manager.party], **card})


def appeal(office, **card):
    return letter(office, journal=Journal.objects.get(type=Journal.Type.APPEALS), **card)


def give(office, party, due=None, document=None, **card):
    item = Item([party], "Подготовить ответ", due and day(due))
    return write_resolution(office.manager, document or letter(office, **card), [item]).tasks.get()


def finish(office, user, task):
    submit_report(user, task, "Сделано")
    accept_report(office.manager, task)


def queries_of(client, url):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200
    return len(captured)
