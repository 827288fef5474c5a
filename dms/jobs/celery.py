"""The Celery application and its two tasks."""

from celery import Celery

from dms.jobs import queue, runner

SWEEP_SECONDS = 10

app = Celery("dyak")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.beat_schedule = {
    "sweep": {"task": "sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS * 3}},
}


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    runner.run(job_id)


@app.task(name="sweep")
def sweep() -> None:
    queue.sweep()
