from dataclasses import replace
from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill


class OutgoingConfig(AppConfig):
    """The office's own documents: revisions, approval, signing, letterheads and dispatch."""

    name = "dms.outgoing"
    verbose_name = _("The office's own documents")

    def ready(self) -> None:
        self._follow_changes()
        self._add_dispatch()
        self._add_orders()
        self._show_approval()

    def _show_approval(self) -> None:
        from dms.documents import next_step
        from dms.outgoing.next_step import draft_steps
        from dms.outgoing.selectors.approval import to_approve, to_register, to_sign, visa_deadline
        from dms.outgoing.views.approval import decision_panel, registration_panel
        from dms.resolutions.queue import QueueSource, add_source

        deciding = decision_panel, "outgoing/decision_panel.html"
        registering = registration_panel, "outgoing/registration_panel.html"
        add_source(QueueSource("approval", _("Awaiting my approval"), to_approve, *deciding, 20, visa_deadline()))
        add_source(QueueSource("signature", _("Awaiting my signature"), to_sign, *deciding, 21, visa_deadline()))
        add_source(QueueSource("registration", _("Signed, to be registered"), to_register, *registering, order=22))
        next_step.add_source(draft_steps, 20)
        fill("nav", "outgoing/nav.html", 35)
        fill("start", "outgoing/start.html")
        fill("card.actions", "outgoing/card_actions.html", 20)
        fill("card.main", "outgoing/card_slot.html", 5)
        fill("queue.document", "outgoing/answered.html", 60)

    def _follow_changes(self) -> None:
        from dms.documents.signals import card_reregistered, draft_changed, draft_registering, subject_changed
        from dms.outgoing.actions import reminders, upkeep
        from dms.staffing.signals import employee_left, leaving_undone, parties_merged

        draft_changed.connect(upkeep.on_draft_changed)
        draft_registering.connect(upkeep.on_draft_registering)
        card_reregistered.connect(upkeep.on_card_reregistered)
        subject_changed.connect(upkeep.on_subject_changed)
        parties_merged.connect(upkeep.on_parties_merged)
        employee_left.connect(upkeep.on_employee_left)
        leaving_undone.connect(upkeep.on_leaving_undone)
        declare(
            JobKind(
                "outgoing.remind",
                f"{reminders.__name__}.remind_of_visas",
                every=timedelta(hours=1),
                when=f"{reminders.__name__}.has_overdue_visas",
            )
        )

    def _add_dispatch(self) -> None:
        from dms.control.worklists import DOCUMENT_LISTS
        from dms.documents import next_step
        from dms.jobs.signals import office_restored
        from dms.outgoing.actions import emailing
        from dms.outgoing.actions.dispatch import SEND_EMAILS
        from dms.outgoing.selectors.dispatch import dispatch_steps, letters_on_start_page, start_page_link

        module = emailing.__name__
        declare(JobKind(SEND_EMAILS, f"{module}.send_emails", every=timedelta(minutes=1), when=f"{module}.due_emails"))
        office_restored.connect(emailing.on_office_restored)
        next_step.add_source(dispatch_steps, 30)
        plain = DOCUMENT_LISTS["to-dispatch"]
        DOCUMENT_LISTS["to-dispatch"] = replace(plain, rows=letters_on_start_page, own_page=start_page_link)
        fill("nav", "outgoing/nav_dispatch.html", 36)
        fill("nav.admin", "outgoing/nav_letterheads.html", 30)
        fill("card.actions", "outgoing/dispatch_actions.html", 25)
        fill("card.main", "outgoing/dispatch_panel.html", 4)
        for bar in ("journal.selected", "dispatch.selected"):
            fill(bar, "outgoing/dispatch_selected.html", 20)

    def _add_orders(self) -> None:
        from dms.documents.signals import card_closed
        from dms.outgoing.actions import orders
        from dms.resolutions.signals import report_accepted

        function, when = (f"{orders.__name__}.{name}" for name in ("issue_repeats", "due_repeats"))
        declare(JobKind("outgoing.issue-repeats", function, every=timedelta(minutes=10), when=when))
        card_closed.connect(orders.on_card_closed)
        report_accepted.connect(orders.on_report_accepted)
        fill("card.main", "outgoing/order_panel.html", 15)
