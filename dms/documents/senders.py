"""Finding the sender of a letter among the correspondents."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet

from dms.people.models import Correspondent, Office
from dms.people.selectors import office_details
from dms.text.letters.matching import is_abbreviation, is_same_name, without_form
from dms.text.letters.results import SENDER_DETAILS, Letter, Offer


class Match(NamedTuple):
    correspondent: Correspondent
    # What on the page shows it.
    evidence: Offer


def without_own_details(letter: Letter) -> Letter:
    """Our own name and details are on a letter as its addressee's, or because it is ours."""
    office = office_details()
    own = {name for name in ("inn", "email", "phone") if _value(letter, name) == getattr(office, name).lower()}
    if any(_names_office(offer.value, office) for offer in _names(letter)):
        own = set(SENDER_DETAILS)
    return {name: offer for name, offer in letter.items() if name not in own}


def _names_office(name: str, office: Office) -> bool:
    return any(is_same_name(name, own) or is_abbreviation(name, own) for own in (office.name, office.short_name))


def _value(letter: Letter, name: str) -> str:
    return letter[name].value.lower() if name in letter else ""


def _names(letter: Letter) -> list[Offer]:
    return [letter[name] for name in ("correspondent", "short_name") if name in letter]


def find_correspondent(letter: Letter, among: QuerySet[Correspondent]) -> Match | None:
    """By the first sign that leaves exactly one: INN, name, e-mail, abbreviation. Namesakes need a second sign."""
    rivals: set[int] = set()
    for evidence, found in _signs(letter):
        # The name of one that was merged leads to the one that stayed.
        ids = {*among.filter(pk__in=[one.merged_into_id or one.pk for one in found]).values_list("pk", flat=True)}
        rivals = rivals & ids or rivals or ids
        if len(rivals) == 1:
            return Match(Correspondent.objects.get(pk=rivals.pop()), evidence)
    return None


def _signs(letter: Letter) -> Iterator[tuple[Offer, list[Correspondent]]]:
    entries, names = Correspondent.objects.only("name", "merged_into"), _names(letter)
    if inn := letter.get("inn"):
        yield inn, list(entries.filter(inn=inn.value))
        # Whoever has another INN is someone else, however alike the name.
        entries = entries.filter(inn__in=["", inn.value])
    if email := letter.get("email"):
        # Citizens have many namesakes.
        entries = entries.filter(Q(is_citizen=False) | Q(email="") | Q(email__iexact=email.value))
    alike = [list(entries.filter(_might_be(name.value))) for name in names]
    for name, candidates in zip(names, alike, strict=True):
        yield name, [one for one in candidates if is_same_name(name.value, one.name)]
    # A message may only be passing on a letter that names someone else.
    if email and not (email.is_guess and names):
        yield email, list(entries.filter(email__iexact=email.value))
    for name, candidates in zip(names, alike, strict=True):
        yield name.guessed(), [one for one in candidates if is_abbreviation(name.value, one.name)]


def _might_be(name: str) -> Q:
    """Another spelling has the name's longest word, and an abbreviation has its first letter."""
    longest = max(without_form(name), key=len, default=name)
    return Q(key__contains=longest) | Q(key__startswith=name[0].lower(), is_citizen=False)
