from django import template

from dms.documents.models import Document
from dms.people.permissions import current_user
from dms.resolutions.panels import TermPanel, Tree, term_panel, tree_of
from dms.resolutions.permissions import TaskPermissions

register = template.Library()


@register.simple_tag(takes_context=True)
def task_tree(context: template.RequestContext, document: Document) -> Tree:
    return tree_of(document, TaskPermissions(current_user(context.request)))


@register.simple_tag(takes_context=True)
def document_term(context: template.RequestContext, document: Document) -> TermPanel:
    return term_panel(document, TaskPermissions(current_user(context.request)))
