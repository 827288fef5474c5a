from django.core.files.uploadedfile import SimpleUploadedFile

from dms.jobs.runner import run_queued
from tests.conftest import client_of


def test_offers(office):
    api = client_of(office.clerk)
    text = "12.03.2026 № 01-15/77\n\nО ремонте кровли\n\nПросим отремонтировать кровлю."
    made = api.post("/api/v1/inbox/", {"file": SimpleUploadedFile("a.txt", text.encode())}, format="multipart")
    run_queued()
    assert api.get(f"/api/v1/inbox/{made.json()['id']}/").json()["offers"]["sender_number"] == "01-15/77"
