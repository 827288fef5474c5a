from datetime import date

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.desk.actions.reregistration import reregister_card
from dms.documents.models import Journal
from dms.documents.visibility import can_see
from dms.people.models import Party, Role
from dms.resolutions import drafts
from dms.resolutions.actions.assignments import Item
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.drafts import prepare_draft
from dms.resolutions.drafts import SuggestedRoute, prepared_draft, stock_phrases
from dms.resolutions.models import Resolution
from dms.resolutions.queue import queue_of
from dms.staffing.actions.departures import record_leaving, undo_leaving
from dms.staffing.actions.merges import merge_parties
from dms.staffing.actions.substitutions import name_substitute
from tests.conftest import add_person, client_of
from tests.resolutions.scenes import give


@pytest.fixture(autouse=True)
def _head_gets_the_mail(office, on):
    Journal.objects.exclude(type="outgoing").update(default_addressee=office.manager.party)


@pytest.fixture
def providers(monkeypatch):
    own = []
    for module in ("dms.resolutions.drafts", "dms.resolutions.views.drafts"):
        monkeypatch.setattr(f"{module}.ROUTE_PROVIDERS", own)
    return own


def register(office, **card):
    return register_and_assign(office.clerk, {"summary": "Письмо", **card})


def waiting(user):
    return [place.document for place in queue_of(user)]


def screen(document):
    return f"/queue/resolution/{document.pk}/"


def drafted(office, **card):
    document = register(office, **card)
    prepare_draft(office.clerk, document, Item([office.executor.party], "Подготовьте ответ", date(2027, 3, 12)))
    return document


def shown(user, document):
    """What the browser would send if the button were tapped at once."""
    context = client_of(user).get(screen(document), headers={"HX-Request": "true"}).context
    sent = {field.name: field.value() for field in context["form"] if field.value()}
    return sent | {"seen": context["seen"], "csrfmiddlewaretoken": user.username}


def tap(user, document, sent):
    return client_of(user).post(screen(document), sent, format="multipart")


def test_a_letter_that_names_nobody_reaches_the_default_addressee(office):
    other = add_person("other", Role.MANAGER)
    unnamed, named = register(office), register(office, addressees=[other.party])
    assert (waiting(office.manager), waiting(other)) == ([unnamed.pk], [named.pk])
    assert 'id="queue-size">1<' in client_of(office.manager).get("/tasks/").text
    assert "/queue/" not in client_of(office.executor).get("/tasks/").text


def test_only_a_person_opens_a_restricted_card_to_the_head(office):
    closed, later = register(office, access="restricted"), register(office)
    named = register(office, addressees=[office.manager.party])
    for document in (later, named):
        correct_card(office.clerk, document, {"access": "confidential", "addressees": document.addressees}, None)
    assert [can_see(office.manager, one) for one in (closed, later, named)] == [False, False, True]

    assert "in no manager" in client_of(office.clerk).get(f"/documents/{closed.pk}/draft-resolution/").text
    prepare_draft(office.clerk, closed, Item([office.executor.party]), office.manager.party)
    assert waiting(office.manager) == [closed.pk, named.pk]
    assert not can_see(office.executor, closed)


@pytest.mark.parametrize("named_later", [False, True])
def test_a_complaint_about_the_addressee_goes_to_their_manager(office, named_later):
    above = add_person("above", Role.MANAGER)
    Party.objects.filter(pk=office.manager.party_id).update(manager=above.party)
    complaint = register(office, subject=None if named_later else office.unit)
    correct_card(office.clerk, complaint, {"subject": office.unit}, None)
    assert (waiting(above), can_see(office.manager, complaint)) == ([complaint.pk], False)


def test_a_successor_takes_over_the_journal_and_the_queue(office):
    successor, before = add_person("successor", Role.MANAGER), register(office)
    departure = record_leaving(office.admin, office.manager.party, successor.party)
    after = register(office)
    assert waiting(successor) == [before.pk, after.pk]
    undo_leaving(office.admin, departure)
    assert register(office).addressees == [office.manager.party]


def test_one_tap_approves_the_draft_and_opens_the_next_letter(office):
    later, sooner = drafted(office), drafted(office, due_on=date(2027, 3, 15))
    assert f'href="{screen(sooner)}"' in client_of(office.manager).get("/queue/").text
    assert tap(office.manager, sooner, shown(office.manager, sooner)).url == screen(later)
    [task] = sooner.tasks.all()
    assert (task.author, task.appointed) == (office.manager.party, office.executor.party)
    assert (task.text, task.due_on) == ("Подготовьте ответ", date(2027, 3, 12))
    assert tap(office.manager, later, shown(office.manager, later)).url == "/queue/"

    cancel_task(office.manager, task, "Ошибка")
    assert waiting(office.manager) == [sooner.pk]
    assert prepared_draft(sooner) is None


def test_a_second_tap_and_a_slower_substitute_do_nothing(office):
    name_substitute(office.admin, office.manager.party, office.colleague.party, date(2027, 3, 1), date(2027, 3, 9))
    letter = drafted(office, addressees=[office.unit])
    by_head, by_substitute = shown(office.manager, letter), shown(office.colleague, letter)
    assert [tap(office.colleague, letter, by_substitute).status_code for _ in range(2)] == [302, 302]
    late = client_of(office.manager).post(screen(letter), by_head, format="multipart", follow=True)
    assert "no longer waits for you" in late.text
    [resolution] = Resolution.objects.all()
    assert (resolution.author, resolution.written_by) == (office.manager.party, office.colleague.party)


def test_a_changed_draft_is_shown_before_anything_is_sent(office):
    letter = drafted(office)
    sent = shown(office.manager, letter) | {"text": "Мои слова"}
    prepare_draft(office.clerk, letter, Item([office.colleague.party], "Новый проект"))
    again = tap(office.manager, letter, sent)
    assert all(words in again.text for words in ("Nothing was sent", "Новый проект", "Мои слова"))
    assert not letter.tasks.exists()
    tap(office.manager, letter, sent | {"seen": again.context["seen"]})
    assert letter.tasks.get().text == "Мои слова"


def test_the_suggested_route_is_the_draft_where_no_clerk_has_made_one(office, providers):
    route = [office.manager.party_id, office.executor.party_id, office.colleague.party_id]
    providers += [lambda user, document: 1 / 0, lambda user, document: SuggestedRoute(route, sure=True)]
    letter = register(office)
    assert "hx-get" in client_of(office.manager).get(screen(letter)).text
    sent = shown(office.manager, letter)
    providers.clear()
    tap(office.manager, letter, sent)
    assert list(letter.tasks.values_list("appointed", "level")) == [(route[1], 1), (route[2], 2)]
    assert "executors" not in shown(office.manager, register(office))


def test_stock_phrases_are_the_heads_own_and_never_from_closed_cards(office):
    for text in ("В работу", "Доложите", "в работу", "Очень " * 40):
        give(office.manager, register(office), office.executor, text=text)
    give(office.clerk, register(office), office.executor, text="Слова делопроизводителя")
    secret = register(office)
    give(office.manager, secret, office.executor, text="Тайна")
    correct_card(office.clerk, secret, {"access": "restricted"}, None)
    assert stock_phrases(office.manager.party, office.manager) == ["в работу", "Доложите"]


def test_a_draft_is_checked_like_a_resolution_and_follows_its_card(office):
    letter, twin = register(office), Party.objects.create(name="Двойник")
    with pytest.raises(ValidationError, match="day off"):
        prepare_draft(office.clerk, letter, Item([twin], due_on=date(2027, 3, 7)))
    with pytest.raises(PermissionDenied):
        prepare_draft(office.manager, letter, Item([twin]))
    prepare_draft(office.clerk, letter, Item([twin, office.executor.party]))
    merge_parties(office.admin, twin, office.executor.party)
    moved = reregister_card(office.clerk, letter, Journal.objects.get(type="appeals"))
    assert prepared_draft(moved).item.executors == [office.executor.party]
    assert waiting(office.manager) == [moved.pk]
    assert "Withdraw the draft" in client_of(office.clerk).get(moved.get_absolute_url()).text


def test_the_queue_over_rest(office):
    letter, head = register(office), client_of(office.manager)
    url = f"/api/v1/documents/{letter.pk}/draft-resolution/"
    stale = client_of(office.clerk).put(url, {"executors": ["Colleague"]}).json()
    client_of(office.clerk).put(url, {"executors": ["Executor"], "text": "В работу"})
    [entry] = head.get("/api/v1/queue/").json()["results"]
    assert (entry["waits_for"], entry["document"]["id"]) == ("resolution", letter.pk)

    def approve(offered):
        return head.post(url + "approve/", offered["draft"]["item"] | {"seen": offered["seen"]}).status_code

    offered = head.get(url).json()
    assert [approve(stale), approve(offered), approve(offered)] == [409, 201, 409]
    assert letter.tasks.get().appointed == office.executor.party
    assert head.get("/api/v1/queue/").json()["count"] == 0


def test_quick_deadlines_are_working_days_before_the_documents_own(office):
    letter = register(office, due_on=date(2027, 3, 12))
    assert drafts.quick_deadlines(letter) == [date(2027, 3, day) for day in (3, 5, 10)]
