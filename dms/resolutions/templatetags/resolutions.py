from django import template

from dms.documents.models import Document
from dms.people.models import User
from dms.people.permissions import current_user
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.queue import queue_of
from dms.resolutions.views.card import DeadlinePanel, Tree, deadline_panel, tree_of

register = template.Library()


@register.simple_tag(takes_context=True)
def task_tree(context: template.RequestContext, document: Document) -> Tree:
    return tree_of(document, TaskPermissions(current_user(context.request)))


@register.simple_tag(takes_context=True)
def document_deadline(context: template.RequestContext, document: Document) -> DeadlinePanel:
    return deadline_panel(document, TaskPermissions(current_user(context.request)))


@register.simple_tag
def queue_size(user: User) -> int:
    return len(queue_of(user))
