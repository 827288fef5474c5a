from datetime import UTC, datetime

import pytest


@pytest.fixture
def on(time_machine):
    """`on(day, month)` moves to that day of 2027. Tests begin on 2 March."""

    def move(day, month=3):
        time_machine.move_to(datetime(2027, month, day, 9, tzinfo=UTC))

    move(2)
    return move
