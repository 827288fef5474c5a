from dataclasses import replace

from django.http import QueryDict
from django.utils.http import urlencode

from dms.documents.actions.registration import register_document
from dms.documents.models import Kind, Rubric
from dms.exchange.readers.rows import read_row
from recommender.data.card_form import case_of_form
from recommender.data.documents import case_of
from recommender.data.rows import RowReader
from recommender.data.texts import text_for_learning


def test_a_card_has_the_same_features_stored_typed_and_as_a_row(office):
    kind, rubric = Kind.objects.create(name="Заявка"), Rubric.objects.create(name="Дороги")
    card = {"summary": "Яма", "text": "Яма у дома", "access": "confidential"}
    document = register_document(
        office.clerk, card | {"kind": kind, "rubrics": [rubric], "addressees": [office.manager.party]}
    )
    ids = {"kind": kind.pk, "rubrics": rubric.pk, "addressees": office.manager.party_id, "journal": document.journal_id}
    names = {"kind": "Заявка", "rubrics": "Дороги", "addressee": "Manager", "registrar": "Clerk", "operator": "Clerk"}
    typed = QueryDict(urlencode(card | ids))
    found = [
        case_of(document),
        case_of_form(office.clerk, typed),
        case_of_form(office.clerk, typed, document),
        RowReader().case(read_row(card | names)),
    ]
    stored, *others = (replace(case, id=0, at=0, is_open=False) for case in found)
    assert stored.fields["access"] == ("confidential",)
    assert others == [stored] * 3


def test_files_speak_only_for_a_card_with_a_mere_note():
    assert text_for_learning("См. файл", ["Письмо", "Акт"]) == "См. файл\nПисьмо\nАкт"
    assert text_for_learning("Письмо. " * 20, ["Акт"]) == "Письмо. " * 20
