from datetime import timedelta

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare


class OutgoingConfig(AppConfig):
    """The office's own documents: revisions, approval, signing, letterheads and dispatch."""

    name = "dms.outgoing"

    def ready(self) -> None:
        self._follow_changes()

    def _follow_changes(self) -> None:
        from dms.documents.signals import card_reregistered, draft_changed, draft_registering
        from dms.outgoing.actions import reminders, upkeep
        from dms.staffing.signals import employee_left, leaving_undone

        draft_changed.connect(upkeep.on_draft_changed)
        draft_registering.connect(upkeep.on_draft_registering)
        card_reregistered.connect(upkeep.on_card_reregistered)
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
