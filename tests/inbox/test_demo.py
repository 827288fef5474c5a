import pytest

from dms.inbox.models import Source
from dms.jobs.runner import run_queued
from dms.site.demo.drawing import as_pdf, can_draw
from dms.site.demo.inbox import invented_letter
from tests.conftest import client_of
from tests.inbox.scenes import arrived


def test_a_demo_letter_is_read_as_it_was_written_hyphens_included(office):
    if not can_draw():
        pytest.skip("No font with Cyrillic is installed")
    letter = invented_letter(0)
    item = arrived(as_pdf(letter), source=Source.UPLOAD)
    run_queued()
    item.refresh_from_db()
    assert (item.offered("sender_number"), item.offered("summary")) == (letter.number, letter.heading)
    file = item.files.get()
    assert letter.number in file.content.text()
    assert 'data-spot="sender_number"' in client_of(office.clerk).get(f"/inbox/{item.pk}/files/{file.pk}/").text
