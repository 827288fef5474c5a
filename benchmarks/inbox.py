"""Time the inbox on a served office with its worker: `python -m benchmarks.inbox [--scans 200] [--home DIR]`."""

import argparse
import io
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import django

from tests.installation import Installation

REPEATS = 5
LONG_SCAN_PAGES = 20
POLL_SECONDS = 0.1


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def report(name: str, times: list[float], target: str = "") -> None:
    print(f"{name:<52}median {statistics.median(times):7.3f} s   worst {max(times):7.3f} s   {target}", flush=True)


def busy_seconds() -> float:
    """Of all the machine's cores together, so nothing else should be running."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def measure(office: Installation, folder: Path, scans: int, repeats: int) -> None:
    from benchmarks.served import Visitor
    from dms.files.models import Content
    from dms.inbox.models import Item
    from dms.site.demo.drawing import as_pdf, scanned
    from dms.site.demo.inbox import invented_letter

    clerk, serial = Visitor(office.serve().url, "clerk"), count(time.time_ns() % 10**6)
    waiting = Item.objects.filter(state=Item.State.WAITING)

    def typed() -> bytes:
        return as_pdf(invented_letter(next(serial)))

    def scan(pages: int = 1) -> bytes:
        page, pdf = scanned(typed()), io.BytesIO()
        page.save(pdf, "PDF", resolution=200, save_all=True, append_images=[page] * (pages - 1))
        return pdf.getvalue()

    def until(is_done: Callable[[], object]) -> None:
        while not is_done():
            time.sleep(POLL_SECONDS)

    def time_offers(data: bytes) -> float:
        until(lambda: not Content.objects.filter(state=Content.State.WAITING, is_long=False).exists())
        started = time.perf_counter()
        item = Item.objects.filter(
            pk=clerk.call("/api/v1/inbox/", "POST", files={"file": ("a.pdf", data)}).json()["id"]
        )
        until(lambda: item.exclude(offers={}, state=Item.State.WAITING).exists())
        took = time.perf_counter() - started
        assert item.get().offered("sender_number"), "The letter's number was not offered"
        return took

    def open_next(item: Item) -> None:
        """Registration, and then the page that it leads to."""
        form = {"journal": 1, "access": "ordinary", "summary": str(item)}
        clerk.call(clerk.call(item.get_absolute_url(), "POST", data=form).headers["Location"])

    time_offers(typed())
    report("Offers for a typed letter", [time_offers(typed()) for _ in range(repeats)], "target 2 s")
    report("Offers for a one-page scan", [time_offers(scan()) for _ in range(repeats)], "target 5 s")
    until(lambda: not waiting.exists())
    items = list(Item.objects.filter(state=Item.State.READY).order_by("id"))
    clerk.call(items[0].get_absolute_url())
    opened = [seconds(lambda one=one: clerk.call(one.get_absolute_url())) for one in items]
    report("An item opens", opened, "target 0.15 s")
    viewers = [f"{one.get_absolute_url()}files/{one.files.get().pk}/" for one in items]
    report("Its first page shows", [seconds(lambda at=at: (clerk.call(at), clerk.call(f"{at}1/"))) for at in viewers])
    report("One is registered and the next opens", [seconds(lambda one=one: open_next(one)) for one in items[:-1]])

    post, pages = [scan() for _ in range(scans)], []
    started, busy = time.perf_counter(), busy_seconds()
    for index, data in enumerate(post):
        (folder / f"scan{index:04}.pdf").write_bytes(data)
    until(lambda: not any(folder.iterdir()))
    print(f"{scans} scans are taken from the folder after {time.perf_counter() - started:.0f} s", flush=True)
    while waiting.exists():
        pages += [seconds(lambda path=path: clerk.call(path)) for path in ("/inbox/", items[-1].get_absolute_url())]
        time.sleep(1)
    took = time.perf_counter() - started
    print(f"All are ready after {took:.0f} s, with {(busy_seconds() - busy) / took:.1f} of {os.cpu_count()} cores busy")
    report("The list and an item, meanwhile", pages)
    report(f"Offers for a scan of {LONG_SCAN_PAGES} pages", [time_offers(scan(LONG_SCAN_PAGES))], "target 5 s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=200, help="one-page scans to put in the scanner's folder at once")
    parser.add_argument("--repeats", type=int, default=REPEATS)
    parser.add_argument("--home", type=Path, help="a scratch copy of an office, which is changed (default: a new one)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "scans")
        folder.mkdir()
        office = Installation((options.home or Path(scratch, "office")).resolve(), DYAK_INBOX_FOLDER=str(folder))
        os.environ.update(office.environment, DJANGO_SETTINGS_MODULE="dms.site.settings")
        django.setup()
        try:
            office.run("migrate")
            measure(office, folder, options.scans, options.repeats)
        finally:
            office.stop()


if __name__ == "__main__":
    main()
