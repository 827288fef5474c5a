from django import template

from dms.documents.models import Document
from dms.people.roles import acting
from dms.resolutions.panels import TermPanel, Tree, term_panel, tree_of
from dms.resolutions.rights import Standing

register = template.Library()


def _standing(context: template.RequestContext) -> Standing:
    """One for the request, since each panel would otherwise ask the same questions."""
    standing: Standing = vars(context.request).setdefault("standing", Standing(acting(context.request)))
    return standing


@register.simple_tag(takes_context=True)
def task_tree(context: template.RequestContext, document: Document) -> Tree:
    return tree_of(document, _standing(context))


@register.simple_tag(takes_context=True)
def document_term(context: template.RequestContext, document: Document) -> TermPanel:
    return term_panel(document, _standing(context))
