from django.apps import AppConfig
from django.db.models.signals import pre_save
from django.utils.translation import gettext_lazy as _


class DocumentsConfig(AppConfig):
    name = "dms.documents"
    verbose_name = _("Documents")

    def ready(self) -> None:
        from dms.documents.numbers import recount_on_new_pattern

        pre_save.connect(recount_on_new_pattern, self.get_model("Journal"))
