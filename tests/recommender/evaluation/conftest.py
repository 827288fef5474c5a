import csv
from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.management import call_command

from tests.recommender.published.histories import DAYS, TOPICS


@pytest.fixture
def journal(office, tmp_path):
    """`journal(size)` imports that many documents, whose topic decides everything."""

    def fill(size=60, access=""):
        path = tmp_path / "journal.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(["external_id", "registered_at", "completed_at", "summary", "kind", "executors", "access"])
            for number in range(size):
                topic, day = number % 3, date(2024, 1, 1) + timedelta(number)
                kind, unit = ("Жалоба", "Письмо", "Заявка")[topic], ("Дороги", "Школы", "Тепло")[topic]
                rows.writerow(
                    [f"{access}{number}", day, day + timedelta(DAYS[topic]), TOPICS[topic], kind, unit, access]
                )
        call_command("import", str(path), stdout=StringIO())

    return fill
