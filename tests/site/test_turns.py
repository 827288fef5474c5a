import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from dms.site import turns


def test_quick_requests_never_overlap_and_a_failed_one_ends_its_turn(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 3600)
    running = threading.Lock()

    def application(environ, start_response):
        assert running.acquire(blocking=False)
        time.sleep(0.01)
        running.release()
        return [environ["body"]]

    in_turns = turns.TakingTurns(application)
    with pytest.raises(KeyError):
        in_turns({}, None)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda body: in_turns({"body": body}, None), range(8))) == [[one] for one in range(8)]


def test_a_request_that_waits_holds_up_nobody():
    everyone_is_in = threading.Barrier(3, timeout=30)
    in_turns = turns.TakingTurns(lambda environ, start_response: everyone_is_in.wait())
    with ThreadPoolExecutor(3) as threads:
        assert sorted(threads.map(in_turns, [{}] * 3, [None] * 3)) == [0, 1, 2]
