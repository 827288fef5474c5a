from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from dms.desk.actions.cards import annul_card
from dms.documents.actions.registration import register_document
from dms.documents.models import Document, Journal
from dms.documents.numbers import count_in
from dms.people.actions.directories import save_entry
from tests.conftest import client_of


def in_parallel(work, times):
    def alone(index):
        try:
            return work(index)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(alone, range(times)))


def test_eight_clients_never_repeat_or_skip_a_number(committed_db, office):
    clients = [client_of(office.clerk) for _ in range(8)]

    def register_five(index):
        # The refused request in between must not spend a number either.
        bodies = [{"summary": "Письмо"}] * 5 + [{"summary": "Письмо", "due_on": "2001-01-01"}]
        return [clients[index].post("/api/v1/documents/", body).json().get("number") for body in bodies]

    numbers = [number for found in in_parallel(register_five, 8) for number in found if number]
    assert sorted(numbers) == sorted(f"01-12/{count}" for count in range(1, 41))


def test_a_retry_during_the_first_request_gets_the_same_document(committed_db, office):
    clients = [client_of(office.clerk) for _ in range(8)]
    headers = {"Idempotency-Key": "letter-1"}
    answers = in_parallel(lambda i: clients[i].post("/api/v1/documents/", {"summary": "Письмо"}, headers=headers), 8)
    assert {(answer.status_code, answer.json()["number"]) for answer in answers} == {(201, "01-12/1")}
    assert Document.objects.count() == 1


def test_the_counter_restarts_with_the_offices_year(office):
    def number_at(*moment):
        document = register_document(office.clerk, {"summary": "Письмо"}, at=datetime(*moment, tzinfo=UTC))
        return document.year, document.number

    assert number_at(2025, 12, 31, 20, 0) == (2025, "01-12/1")
    assert number_at(2025, 12, 31, 20, 59) == (2025, "01-12/2")
    assert number_at(2025, 12, 31, 21, 0) == (2026, "01-12/1")


def test_an_annulled_number_is_not_used_again(office):
    annul_card(office.clerk, register_document(office.clerk, {"summary": "Ошибка"}), "Зарегистрировано по ошибке")
    assert register_document(office.clerk, {"summary": "Письмо"}).number == "01-12/2"


def test_a_number_taken_by_an_old_card_is_passed_over(office):
    first = register_document(office.clerk, {"summary": "Письмо"})
    Document.objects.create(journal=first.journal, year=first.year, number="01-12/2")
    assert register_document(office.clerk, {"summary": "Письмо"}).number == "01-12/3"


@pytest.mark.parametrize(("number", "count"), [("ОГ-17/26", 17), ("ОГ-17/26а", 17), ("17", None), ("ОГ-/26", None)])
def test_the_count_is_read_back_from_a_number(number, count):
    assert count_in(number, Journal(pattern="ОГ-{n}/{yy}")) == count


@pytest.mark.parametrize("pattern", ["01-12", "{n}{n}", "{n}-{month}", "{n.__class__}"])
def test_a_pattern_needs_exactly_one_counter(office, pattern):
    with pytest.raises(ValidationError) as refusal:
        save_entry(office.admin, Journal(name="Приказы", pattern=pattern))
    assert list(refusal.value.message_dict) == ["pattern"]
