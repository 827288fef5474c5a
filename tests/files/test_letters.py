from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from dms.files.letters import Proposal, form_proposals
from dms.files.models import Content
from dms.jobs.runner import run_queued
from dms.people.models import Correspondent
from tests.text import made_files as made


def test_a_dropped_letter_fills_in_a_known_sender_but_only_proposes_a_deadline(office, client):
    sender = Correspondent.objects.create(name="Вектор, ООО")
    letter = made.pdf("ООО Вектор", "Исх. № 5 от 02.03.2026", "О ремонте", "Просим ответить до 01.04.2126.")
    client.force_login(office.clerk)
    client.post(reverse("files:upload"), {"file": SimpleUploadedFile("письмо.pdf", letter)})
    run_queued()
    assert form_proposals(office.clerk, Content.objects.get()) == [
        Proposal("correspondent", str(sender.pk), "Вектор, ООО", fills=True),
        Proposal("summary", "О ремонте", "О ремонте", fills=True),
        Proposal("sender_number", "5", "5", fills=True),
        Proposal("sender_date", "2026-03-02", "02.03.2026", fills=True),
        Proposal("due_on", "2126-04-01", "Due by 01.04.2126", fills=False),
    ]
    # An executor knows only the correspondents of their own documents.
    assert "correspondent" not in [one.field for one in form_proposals(office.executor, Content.objects.get())]
