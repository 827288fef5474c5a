from django import template

from dms.documents.models import Document
from dms.people.roles import acting
from dms.resolutions.panels import TermPanel, Tree, term_panel, tree_of
from dms.resolutions.rights import Standing

register = template.Library()


@register.simple_tag(takes_context=True)
def task_tree(context: template.RequestContext, document: Document) -> Tree:
    return tree_of(document, Standing(acting(context.request)))


@register.simple_tag(takes_context=True)
def document_term(context: template.RequestContext, document: Document) -> TermPanel:
    return term_panel(document, Standing(acting(context.request)))
