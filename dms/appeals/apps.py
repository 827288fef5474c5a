from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _

from dms.web.slots import fill


class AppealsConfig(AppConfig):
    """Citizens' appeals: outcomes question by question, sources, personal reception, the review, the federal report."""

    name = "dms.appeals"
    verbose_name = _("Citizens' appeals")

    def ready(self) -> None:
        from dms.appeals.actions import upkeep
        from dms.appeals.classifier import classifier_entries
        from dms.appeals.replying import on_dispatch_form_saved
        from dms.appeals.selectors import appeal_steps, awaits_letters
        from dms.desk.signals import card_annulled
        from dms.documents import next_step
        from dms.documents.directories import DIRECTORIES
        from dms.documents.models import Rubric
        from dms.documents.signals import card_reregistered, documents_refiled, draft_changed, draft_registering
        from dms.outgoing.signals import dispatch_form_saved, letter_dispatched, letter_dispatching
        from dms.people.actions.directories import entry_renamed
        from dms.people.models import Correspondent
        from dms.resolutions.actions.closing import APPEAL_HOLDS

        APPEAL_HOLDS.append(awaits_letters)
        DIRECTORIES["classifier"] = lambda _user: classifier_entries()
        next_step.add_source(appeal_steps, order=40)
        draft_changed.connect(upkeep.on_draft_changed)
        draft_registering.connect(upkeep.on_draft_registering)
        dispatch_form_saved.connect(on_dispatch_form_saved)
        letter_dispatching.connect(upkeep.on_letter_dispatching)
        letter_dispatched.connect(upkeep.on_letter_dispatched)
        card_annulled.connect(upkeep.on_card_annulled)
        card_reregistered.connect(upkeep.on_card_reregistered)
        documents_refiled.connect(upkeep.on_documents_refiled)
        entry_renamed.connect(upkeep.on_correspondent_merged, Correspondent)
        post_save.connect(upkeep.on_entry_saved, Rubric)
        post_save.connect(upkeep.on_entry_saved, Correspondent)
        fill("nav", "appeals/nav.html", 55)
        fill("dispatch.form", "appeals/dispatch_results.html")
        fill("card.main", "appeals/card_slot.html", 30)
