from typing import Any

from django.utils.translation import gettext as _

from dms.jobs.progress_bar import progress_bar
from dms.jobs.runner import run_now
from dms.web.command import OfficeCommand
from recommender.apps import TRAIN
from recommender.models import ModelVersion
from recommender.wording import skipped_methods


class Command(OfficeCommand):
    help = _("Train on the whole history and put the models into service.")

    def handle(self, *args: Any, **options: Any) -> None:
        with progress_bar() as progress:
            result = run_now(TRAIN, progress, forced=True)
        for line in skipped_methods(ModelVersion.objects.get(pk=result["version"])):
            self.stderr.write(line, style_func=str)
        self.stdout.write(_("Version %(version)d is serving. Documents learned from: %(documents)d.") % result)
