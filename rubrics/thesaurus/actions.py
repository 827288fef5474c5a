"""Setting a rubric's words by hand, and confirming a doubted filing."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Document, Rubric
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.people.actions.directories import save_entry
from dms.people.models import Party, User
from dms.text.names import one_line
from rubrics.analysis.terms import terms
from rubrics.models import Reading, SetWord
from rubrics.permissions import require_curator, require_rubric_admin
from rubrics.thesaurus.selectors import words_of

WORD_SET = Action("rubrics.word_set", gettext_lazy("Weight of a rubric's word set"))
WORD_RELEASED = Action("rubrics.word_released", gettext_lazy("A rubric's word left to learning"))


def _term_of(rubric: Rubric, typed: str) -> str:
    # A term is kept as it is: a lemma's own lemma can be another word.
    if any(word.term == typed for word in words_of(rubric)):
        return typed
    found = terms(typed)
    if len(found) != 1:
        raise ValidationError({"word": _("Give one meaningful word of three letters or more.")})
    return found[0]


@change()
def set_word(actor: User, rubric: Rubric, word: str, weight: float) -> SetWord:
    """Fix a word's weight, whatever is learned later. A weight of 0 bans it."""
    require_rubric_admin(actor)
    if not 0 <= weight <= 1:
        raise ValidationError({"weight": _("A weight is from 0 to 1.")})
    entry, _new = SetWord.objects.update_or_create({"weight": weight}, rubric=rubric, term=_term_of(rubric, word))
    WORD_SET.record(actor, rubric=rubric.pk, note=entry.term, weight=weight)
    return entry


@change()
def release_word(actor: User, rubric: Rubric, word: str) -> None:
    require_rubric_admin(actor)
    term = _term_of(rubric, word)
    if SetWord.objects.filter(rubric=rubric, term=term).delete()[0]:
        WORD_RELEASED.record(actor, rubric=rubric.pk, note=term)


@change()
def create_rubric(
    actor: User, name: str, keywords: str, parent: Rubric | None = None, responsible: Party | None = None
) -> Rubric:
    """A rubric that documents can belong to before any is filed under it."""
    require_rubric_admin(actor)
    if not terms(keywords):
        raise ValidationError({"keywords": _("Give at least one meaningful word.")})
    maps_to = parent if parent and parent.locked else None
    rubric = Rubric(name=name, keywords=one_line(keywords), parent=parent, responsible=responsible, maps_to=maps_to)
    return save_entry(actor, rubric)


CONFIRMED = Action("document.filing_confirmed", gettext_lazy("Rubrics confirmed as right"))


@change()
def confirm_filing(actor: User, document: Document) -> None:
    """Take a document off the queue until its text changes."""
    require_curator(actor)
    if not can_see(actor, document):
        raise PermissionDenied
    if Reading.objects.filter(document=document, confirmed=False).update(confirmed=True):
        CONFIRMED.record(actor, document.pk)
