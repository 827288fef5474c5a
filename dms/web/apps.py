from django.apps import AppConfig


class WebConfig(AppConfig):
    """What every part needs to face users: the page frame, pickers, paging, errors and commands."""

    name = "dms.web"
