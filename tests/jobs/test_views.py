from dms.jobs.models import Job
from tests.conftest import client_of


def test_progress_is_polled_until_the_job_ends(office):
    job = Job.objects.create(kind="any", state="running", progress=0.25, step="Counting")
    admin, url = client_of(office.admin), f"/jobs/{job.pk}/progress/"
    page = admin.get(url, headers={"Accept-Language": "ru"}).text
    assert all(part in page for part in ("Counting", 'value="0.25', f'hx-get="{url}"'))
    Job.objects.update(state="failed", error="No space left")
    assert admin.get(url)["HX-Refresh"] == "true"
    staying = admin.get(url + "?stay")
    assert "HX-Refresh" not in staying
    assert "No space left" in staying.text
    assert "hx-get" not in staying.text
