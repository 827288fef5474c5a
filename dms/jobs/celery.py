"""The Celery application. Senders name its tasks, so only a worker imports them."""

from celery import Celery

SWEEP_SECONDS = 10

app = Celery("dyak", include=["dms.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.beat_schedule = {
    "sweep": {"task": "sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS * 3}},
}
