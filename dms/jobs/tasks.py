"""The two Celery tasks."""

from dms.jobs import queue, runner
from dms.jobs.celery import app


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    runner.run(job_id)


@app.task(name="sweep")
def sweep() -> None:
    queue.sweep()
