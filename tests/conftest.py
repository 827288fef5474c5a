import os
import shutil
from dataclasses import dataclass

import pytest
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation
from hypothesis import Phase
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from dms.people.models import Party, Role, User

pytest_plugins = ["tests.browser", "tests.installation", "tests.servers"]

# Shrinking a failure that needs the database takes minutes.
hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, phases=[Phase.explicit, Phase.generate]
)
hypothesis_settings.load_profile("seeded")

PASSWORD = "correct-horse"
DATABASE_FIXTURES = {"db", "django_db_setup", "installation"}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _own_folders_and_language(settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.MEDIA_ROOT = settings.HOME / "files"
    settings.HOME.mkdir()
    with translation.override("en"):
        yield


@pytest.fixture(scope="session")
def migrated_rows(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return connection.creation.serialize_db_to_string()


@pytest.fixture
def committed_db(migrated_rows, transactional_db):
    """For tests with threads or a browser: real commits, starting from what the migrations put in."""
    from django.core.management import call_command

    call_command("flush", interactive=False, inhibit_post_migrate=True, verbosity=0)
    connection.creation.deserialize_db_from_string(migrated_rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "committed_db" in item.fixturenames:
            item.add_marker(pytest.mark.django_db(transaction=True))
        elif "office" in item.fixturenames:
            item.add_marker(pytest.mark.django_db)
        uses_database = item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames)
        if uses_database and "chromium" not in item.fixturenames:
            item.add_marker(pytest.mark.database)
    yield
    items.sort(key=_turn)


def _turn(item):
    """Tests with processes of their own, the slowest, go first. A commit empties the tables, so those go last."""
    in_process = item.get_closest_marker("django_db") or {"django_db_setup", "chromium"} & set(item.fixturenames)
    return "committed_db" in item.fixturenames, bool(in_process)


def require_program(name):
    """The program's path, or a skip that says what is missing."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def add_person(name, role, **party):
    user = User(username=name, role=role, party=Party.objects.create(name=name.capitalize(), **party))
    user.set_password(PASSWORD)
    user.save()
    return user


@dataclass
class Office:
    """The manager heads `unit`, where the executor and the colleague work. The outsider is an executor elsewhere."""

    admin: User
    clerk: User
    manager: User
    executor: User
    colleague: User
    outsider: User
    unit: Party


@pytest.fixture
def office(request):
    request.getfixturevalue("committed_db" if "committed_db" in request.fixturenames else "db")
    manager = add_person("manager", Role.MANAGER)
    unit = Party.objects.create(name="Комитет ЖКХ", is_unit=True, manager=manager.party)
    return Office(
        admin=add_person("admin", Role.ADMIN),
        clerk=add_person("clerk", Role.CLERK),
        manager=manager,
        executor=add_person("executor", Role.EXECUTOR, unit=unit, manager=manager.party),
        colleague=add_person("colleague", Role.EXECUTOR, unit=unit, manager=manager.party),
        outsider=add_person("outsider", Role.EXECUTOR),
        unit=unit,
    )


def client_of(user):
    """A client signed in as this user, for pages (post with `format="multipart"`) and REST alike."""
    client = APIClient()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def same_queries_for_more(client, url, add_row):
    """Fails when `url` needs more queries once `add_row` has been called a few more times."""
    counts = []
    for rows in (1, 4):
        for _ in range(rows):
            add_row()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]
