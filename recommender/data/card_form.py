"""The card form as it stands, valid or not, as a case to ask about."""

import re

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone

from dms.documents.card import value_key
from dms.documents.models import Access, Document
from dms.people.models import User
from dms.text.names import clean
from recommender.data.cards import FIELDS, build_case
from recommender.data.documents import custom_keys
from recommender.data.texts import LONGEST_TEXT, file_texts, text_for_learning
from recommender.learning.cases import Case

STORED_ID = re.compile("[0-9]{1,12}")
CUSTOM_FIELD = re.compile("custom_([0-9]{1,12})")


def ids_in(typed: QueryDict, name: str) -> tuple[int, ...]:
    return tuple(int(value) for value in typed.getlist(name) if STORED_ID.fullmatch(value))


def case_of_form(user: User, typed: QueryDict, document: Document | None = None) -> Case:
    """With the fields that saving it would add or keep."""
    if document:
        columns = {name: document.serializable_value(name) for name in FIELDS}
        custom, files = custom_keys([document.pk])[document.pk], file_texts([document.pk])[document.pk]
    else:
        party, custom, files = user.party, {}, []
        unit = party.pk if party.is_unit else party.unit_id
        columns = {"registrar": party.pk, "operator": party.pk, "department": unit}
    columns |= {name: next(iter(ids_in(typed, name)), None) for name in FIELDS if name in typed}
    if typed.get("access") in Access.values:
        columns["access"] = typed["access"]
    custom |= {
        int(found[1]): value_key(typed.get(name, "")) for name in typed if (found := CUSTOM_FIELD.fullmatch(name))
    }
    summary, text, dropped = (clean(typed.get(name, "")[:LONGEST_TEXT]) for name in ("summary", "text", "file_text"))
    try:
        due_on = forms.DateField(required=False).clean(typed.get("due_on"))
    except ValidationError:
        due_on = None
    return build_case(
        document.registered_at if document else timezone.now(),
        due_on,
        columns,
        ids_in(typed, "addressees"),
        custom,
        id=document.pk if document else 0,
        summary=summary,
        text=text_for_learning(text, [one for one in (dropped, *files) if one]),
        kind=next(iter(ids_in(typed, "kind")), None),
        rubrics=ids_in(typed, "rubrics"),
    )
