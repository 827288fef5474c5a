from django.apps import AppConfig


class FilesConfig(AppConfig):
    name = "dms.files"
