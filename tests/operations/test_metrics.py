from datetime import date

from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Document
from dms.jobs.models import Job
from tests.conftest import client_of


def test_metrics_need_their_own_token(office, settings):
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "right"
    assert Client().get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert client_of(office.admin).get("/metrics").status_code == 401


def test_metrics_count_documents_and_jobs(office, settings):
    settings.METRICS_TOKEN = "right"
    late, _other = (register_and_assign(office.clerk, {"summary": "Письмо"}) for _ in range(2))
    Document.objects.filter(pk=late.pk).update(due_on=date(2020, 1, 1))
    Job.objects.all().delete()
    Job.objects.bulk_create(Job(kind="operations.verify", state=state) for state in ("queued", "failed"))
    text = Client().get("/metrics", headers={"Authorization": "Bearer right"}).text
    samples = [one for family in text_string_to_metric_families(text) for one in family.samples]
    values = {(one.name, *one.labels.values()): one.value for one in samples}
    assert (values["dyak_documents_open",], values["dyak_documents_overdue",], values["dyak_worker_up",]) == (2, 1, 0)
    assert values["dyak_jobs_waiting", "models"] == values["dyak_jobs_failed", "operations.verify"] == 1
