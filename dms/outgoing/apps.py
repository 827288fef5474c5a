from django.apps import AppConfig


class OutgoingConfig(AppConfig):
    """The office's own documents: revisions, approval, signing, letterheads and dispatch."""

    name = "dms.outgoing"
