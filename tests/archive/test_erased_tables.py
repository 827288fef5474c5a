"""Erasure knows every table that could hold a document's words."""

from django.apps import apps
from django.db.models import CASCADE

from dms.archive.erasure import copies, rows
from dms.db.relations import relations_to
from dms.documents.models import Document
from dms.files.models import Attachment, Content

# Keys to a card or a file that do not make the row a part of it, with why its texts may stay.
MERE_MENTIONS = {
    "files.Upload.content": "deleted by `release_contents`",
    "inbox.ItemFile.content": "a waiting letter keeps its files; `erase_arrivals` deletes the rest",
    "outgoing.Letterhead.content": "the office's own blank, which keeps its file",
}


def test_every_table_with_text_that_points_at_a_card_or_a_file_is_erased_or_listed():
    owned, waiting = set(), [Document, Content]
    while waiting:
        owned.add(model := waiting.pop())
        keys = [key for key in relations_to(model) if rows.is_owning(key)]
        cascading = [key for key in keys if model is not Content or key.remote_field.on_delete is CASCADE]
        waiting += {key.model for key in cascading} - owned
    loose = {
        f"{key.model._meta.label}.{key.name}"
        for target in (Document, Content, Attachment)
        for key in relations_to(target)
        if key.model not in owned and rows.text_fields(key.model)
    }
    assert not loose - MERE_MENTIONS.keys(), "Give these a key that cascades, or say here why their texts may stay"
    by_number = {
        model._meta.label
        for model in apps.get_models()
        if any(field.name == "document_id" and not field.is_relation for field in model._meta.fields)
    }
    assert by_number == {"history.Event"}


def test_the_lists_name_real_tables_and_fields():
    for label, names in rows.KEPT.items():
        assert set(names) <= {field.name for field in rows.text_fields(apps.get_model(label))}
    assert copies.LEARNED.keys() <= {model._meta.db_table for model in apps.get_models()}
