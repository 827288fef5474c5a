from django import template

from dms.documents.models import Document
from dms.resolutions.models import Task
from dms.resolutions.tree import depth_first

register = template.Library()


@register.filter
def task_tree(document: Document) -> list[Task]:
    return list(depth_first(document.tasks.select_related("appointed")))
