from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from dms.jobs.models import Job


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """What `jobs/progress.html` polls. When the job ends the page reloads, unless it asked to `stay`."""
    if not request.user.is_staff:
        raise PermissionDenied
    job, stay = Job.objects.filter(pk=pk).first(), "stay" in request.GET
    if stay or (job and job.pending):
        return render(request, "jobs/progress.html", {"job": job, "stay": stay})
    return HttpResponseClientRefresh()
