from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    """Bringing journals in and taking them out."""

    name = "dms.exchange"
