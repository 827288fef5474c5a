"""The pages and REST over HTTP. Each median is printed beside that of /health/, taken between its own requests."""

import re
import statistics
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
from django.db.models import Count
from django.test import Client
from django.urls import is_valid_path
from django.utils.crypto import get_random_string

from benchmarks.addresses import addresses_of
from benchmarks.commands import SAMPLE, first_rows, new_journal, words_by_frequency
from dms.documents.models import Batch, Document, Journal
from dms.documents.visibility import visible_to
from dms.people.actions.tokens import issue_token
from dms.people.models import Party, User, operator
from dms.resolutions.models import Task
from tests.installation import Installation, eventually
from tests.routes import all_routes

REPEATS = 15
# Not the downloads of the whole journal, which take as long as `dyak export`.
LINK = re.compile(rb'(?:href|src|hx-get)="(/(?!export/)[^"?#]*)')
REPORTS = {"REST": "/api/v1/reports/", "Page": "/control/"}


class Visitor(requests.Session):
    """A signed-in user, with a token for REST and a session for the pages."""

    def __init__(self, url: str, role: str, party: Party | None = None) -> None:
        super().__init__()
        self.url, self.role, self.trust_env = url, role, False
        party = party or Party.objects.get_or_create(name=f"Benchmark {role}")[0]
        self.user = User.objects.get_or_create(username=f"benchmark-{role}", defaults={"role": role, "party": party})[0]
        browser, csrf = Client(), get_random_string(32)
        browser.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        self.cookies.update({"sessionid": browser.cookies["sessionid"].value, "csrftoken": csrf})
        self.headers.update({"Authorization": f"Token {issue_token(operator(), self.user)}", "X-CSRFToken": csrf})

    def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
        prepared = super().prepare_request(request)
        # A program sends only its token, and a browser only its cookies.
        prepared.headers.pop("Cookie" if "/api/v1/" in prepared.url else "Authorization", None)
        return prepared

    def call(self, path: str, method: str = "GET", **options) -> requests.Response:
        answer = self.request(method, path if "://" in path else self.url + path, allow_redirects=False, **options)
        answer.raise_for_status()
        return answer


class Site:
    def __init__(self, office: Installation, journal: Path) -> None:
        self.office, self.journal, self.rows = office, journal, first_rows(journal, SAMPLE)
        busiest = Task.objects.filter(level=1).values("appointed").annotate(tasks=Count("id")).order_by("-tasks")
        self.busiest = Party.objects.get(pk=busiest[0]["appointed"])
        self.url = office.serve("--web-only").url
        self.clerk, self.admin = Visitor(self.url, "clerk"), Visitor(self.url, "admin")
        self.executor, self.manager = (Visitor(self.url, role, self.busiest) for role in ("executor", "manager"))
        self.cards = cycle({"summary": row.get("summary", ""), "text": row.get("text", "")} for row in self.rows)

    def time(self, name: str, work: Callable[[], object], repeats: int = REPEATS) -> None:
        def milliseconds(step: Callable[[], object]) -> float:
            started = time.perf_counter()
            step()
            return (time.perf_counter() - started) * 1000

        pairs = [(milliseconds(work), milliseconds(lambda: self.clerk.call("/health/"))) for _ in range(repeats)]
        took, health = (statistics.median(times) for times in zip(*pairs, strict=True))
        print(f"{name:<72}{took:8.0f} ms   /health/ {health:4.1f} ms", flush=True)

    def time_each(self, visitor: Visitor, name: str, paths: list[str], repeats: int = REPEATS) -> None:
        waiting = cycle(paths)
        self.time(f"{name}, {visitor.role}", lambda: visitor.call(next(waiting)), repeats)


def reads(site: Site) -> None:
    def suggest(visitor: Visitor) -> None:
        assert visitor.call("/api/v1/suggestions/", "POST", json=next(site.cards)).json()["executors"]

    site.time("First suggestion after a start", lambda: suggest(site.clerk), 1)
    vocabulary = words_by_frequency(site.rows)
    # Between the rare and the common lie the words that suit neither way of searching.
    sought = {f"word in 1 of {texts}": words_by_frequency(site.rows, 1 / texts)[:REPEATS] for texts in (100, 30, 10)}
    sought = {"rare word": vocabulary[-REPEATS:], **sought, "word in most": vocabulary[:3]}
    for visitor in (site.executor, site.clerk):
        documents = visible_to(visitor.user)
        print(f"The {visitor.role} sees {documents.count()} documents")
        cards = list(documents.order_by("id").values_list("id", flat=True))
        cards = cards[:: max(len(cards) // REPEATS, 1)]
        oldest = documents.order_by("registered_at", "id")[25]
        last_page = requests.utils.quote(f"{oldest.registered_at.isoformat()}~{oldest.pk}")
        for interface, root in (("REST", "/api/v1/documents/"), ("Page", "/documents/")):
            site.time_each(visitor, f"{interface}: list", [root])
            site.time_each(visitor, f"{interface}: last page of the list", [f"{root}?cursor={last_page}"])
            for name, typed in sought.items():
                site.time_each(visitor, f"{interface}: search, {name}", [f"{root}?q={word}" for word in typed])
            site.time_each(visitor, f"{interface}: card", [f"{root}{pk}/" for pk in cards])
        site.time_each(visitor, "REST: list with filter counts", ["/api/v1/documents/?facets=1"])
        site.time(f"REST: all suggestions, {visitor.role}", lambda visitor=visitor: suggest(visitor))
    site.time(
        "Page: all suggestions, clerk", lambda: site.clerk.call("/suggestions/form/", "POST", data=next(site.cards))
    )


def writes(site: Site) -> None:
    clerk, executor, made = site.clerk, site.executor, []
    helper = Party.objects.exclude(pk=site.busiest.pk).first().pk

    def register() -> None:
        card = next(site.cards) | {"executors": [site.busiest.pk]}
        made.append(clerk.call("/api/v1/documents/", "POST", json=card).json()["id"])

    def register_by_form() -> None:
        typed = {"journal": 1, "access": "ordinary", "executors": site.busiest.pk}
        assert clerk.call("/documents/new/", "POST", data=next(site.cards) | typed).status_code == 302

    def on_each(name: str, visitor: Visitor, path: str, ids: list[int], method: str = "POST", **options) -> None:
        waiting = iter(ids)
        site.time(f"REST: {name}", lambda: visitor.call("/api/v1/" + path.format(next(waiting)), method, **options))

    site.time("REST: registration", register)
    site.time("Page: registration", register_by_form)
    tasks = list(Task.objects.filter(document__in=made).values_list("id", flat=True))
    on_each("correction", clerk, "documents/{}/", made, "PATCH", json={"sender_number": "7"})
    on_each("upload", clerk, "documents/{}/files/", made, files={"file": ("letter.txt", site.rows[0]["text"] * 100)})
    on_each("resolution", site.manager, "documents/{}/resolutions/", made, json={"items": [{"executors": [helper]}]})
    on_each("delegation", executor, "tasks/{}/delegate/", tasks, json={"executors": [helper]})
    on_each("report", executor, "tasks/{}/report/", tasks, json={"text": "Done"})
    on_each("acceptance", clerk, "tasks/{}/accept/", tasks)
    on_each("reply draft", executor, "documents/{}/reply/", made)
    site.time(
        "REST: upload to the inbox",
        lambda: clerk.call("/api/v1/inbox/", "POST", files={"file": ("letter.txt", next(site.cards)["text"])}),
    )
    register()
    with TemporaryDirectory() as scratch:
        importing = site.office.start("import", new_journal(site.journal, Path(scratch, "more.csv"), 5 * SAMPLE))
        eventually(lambda: importing.poll() is not None or Batch.objects.filter(published=False).exists())
        site.time("REST: registration during an import", register)
        assert importing.wait() == 0, importing.log.read_text()


def reports(site: Site) -> None:
    """Meanwhile the imported journal passes for one of appeals."""
    first = Document.objects.earliest("id")
    journal = Journal.objects.filter(pk=first.journal_id)
    last = Document.objects.filter(batch=first.batch_id).latest("registered_at").registered_at.date()
    usual_type = journal.get().type
    journal.update(type=Journal.Type.APPEALS)
    for span, days in (("month", 30), ("year", 365)):
        period = f"first={last - timedelta(days)}&last={last}"
        for visitor, (interface, root) in product((site.manager, site.clerk), REPORTS.items()):
            for report in ("discipline/", "discipline/tasks/", "appeals/", "appeals/documents/"):
                site.time_each(visitor, f"{interface}: {report} for a {span}", [f"{root}{report}?{period}"], 3)
    journal.update(type=usual_type)


def routes(site: Site) -> None:
    """Every page and REST call that reads, for each role that may open it; only the slowest role is printed.

    A route whose address cannot be guessed is reached by a link on a page that was opened before.
    """
    linked: dict[str, str] = {}

    def time_slowest(addresses: Sequence[str]) -> bool:
        answers = [
            (visitor.get(site.url + path, allow_redirects=False), visitor, path)
            for visitor, path in zip(_visitors(site), addresses, strict=True)
        ]
        assert all(answer.status_code < 500 for answer, _, _ in answers), addresses
        opened = [found for found in answers if found[0].status_code == 200]
        for link in {link.decode() for answer, _, _ in opened for link in LINK.findall(answer.content)}:
            if match := is_valid_path(link):
                linked.setdefault(match.view_name, link)
        if opened:
            _answer, visitor, path = max(opened, key=lambda found: found[0].elapsed)
            site.time_each(visitor, "GET " + re.sub(r"/\d+/", "/ID/", path), [path], 3)
        return bool(opened)

    untimed = []
    for route in all_routes():
        if route.name.startswith("admin:") and not route.name.endswith(("_changelist", ":index")):
            continue
        guessed = zip(*(addresses_of(route, one.user) for one in _visitors(site)), strict=False)
        if not sum(map(time_slowest, guessed)):
            untimed.append(route.name)
    untimed = [name for name in untimed if not (name in linked and time_slowest([linked[name]] * len(_visitors(site))))]
    print("Routes that only write, or that had nothing to show:", ", ".join(untimed))


def _visitors(site: Site) -> list[Visitor]:
    return [site.clerk, site.manager, site.executor, site.admin]
