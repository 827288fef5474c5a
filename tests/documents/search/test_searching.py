from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import CustomField, Document, Kind, Rubric
from dms.documents.search import matching, selectors
from dms.documents.search.index import reindex
from dms.documents.visibility import visible_to
from dms.people.models import Correspondent
from dms.text.query import parse
from tests.conftest import client_of


@pytest.fixture(params=[10**6, 0], ids=["few hits", "many hits"])
def _both_plans(request, monkeypatch):
    monkeypatch.setattr(matching, "MANY_HITS", request.param)
    monkeypatch.setattr(matching, "MOST_RANKED", request.param)


def numbered(document, number):
    Document.objects.filter(pk=document.pk).update(number=number)
    reindex([document.pk])
    return document.pk


@pytest.mark.usefixtures("_both_plans")
def test_a_word_finds_its_forms_and_nothing_else(register, found):
    pairs = [
        ("крыша", "Ремонт крыши"),
        ("дети", "Площадка для детей"),
        ("ЁЛКА", "новогодние елки"),
        ("еж", "Ёжи в парке"),
        ("сталь", "Трубы из стали"),
        ("Иванова", "Ответ Ивановой"),
        ("дорога", "Ямы на дороге"),
        ("running", "The pump runs hot"),
        ("Мурманскводоканал", "Долг перед Мурманскводоканалом"),
    ]
    register("Он стал известен; дорогие лекарства")
    expected = {query: [register(text=text).pk] for query, text in pairs}
    assert {query: found(query) for query in expected} == expected


def test_every_part_of_the_card_is_searched(office, found):
    CustomField.objects.create(name="Район")
    card = {
        "summary": "Жалоба",
        "text": "Протекает кровля",
        "kind": Kind.objects.create(name="Телеграмма"),
        "rubrics": [Rubric.objects.create(name="Благоустройство")],
        "correspondent": Correspondent.objects.create(name="Петров П.П."),
        "co_applicants": [Correspondent.objects.create(name="Сидорова А.А.")],
        "addressees": [office.manager.party],
        "sender_number": "77-ж/5",
        "custom": {"Район": "Заречный"},
    }
    document = register_and_assign(office.clerk, card, [office.unit])
    queries = "жалобы кровлей телеграмма благоустройство Петрову Сидорова manager 77-ж/5 заречный ЖКХ"
    assert [query for query in [*queries.split(), queries, document.number] if found(query) != [document.pk]] == []
    assert found("кровля забор") == []


def test_numbers_are_found_whole(register, found):
    ids = {number: numbered(register(), number) for number in ("01-12/2а", "01-12/2", "01-12/25", "12-01/2а")}
    quoting = register(text="В ответ на письмо №01–12/2 от 02.03.2027 и закон 59-ФЗ").pk
    assert found("01-12/2а") == found("№ 01-12/2A") == [ids["01-12/2а"]]
    assert found("01-12/2") == [ids["01-12/2"], quoting]
    assert set(found("01-12")) == {quoting, *ids.values()} - {ids["12-01/2а"]}
    assert found("59-фз") == found("02.03.2027") == [quoting]


@pytest.mark.usefixtures("_both_plans")
def test_a_phrase_keeps_its_order_and_stays_within_one_text(register, found):
    together = register(text="Нужен срочный ремонт крыши.").pk
    apart = register(text="Крыша цела, нужен ремонт подъезда").pk
    split = register("Про ремонт", text="Крыши домов").pk
    assert found('"ремонт крыши"') == found("«ремонта крыш» нужен") == [together]
    assert found('"крыши ремонт"') == []
    assert set(found('"ремонт на крыше')) == {together, apart, split}


def test_a_phrase_is_found_at_the_end_of_a_long_repetitive_text(register, found):
    filler = " ".join(f"ремонт дома n{count}x{count}y{count} крыши" for count in range(25_000))
    with_phrase = register(text=f"{filler} ремонт крыши").pk
    assert found('"ремонт крыши"') == found("n24999x24999y24999 n0x0y0") == [with_phrase]
    assert found('"дома ремонт"') == []


def test_the_best_hit_comes_first_unless_the_newest_is_asked_for(register, found):
    in_summary = register("Ремонт крыши", text="Прошу помочь").pk
    together = register(text="Прошу начать ремонт крыши дома").pk
    passing = register(text="Крыша цела, прошу начать ремонт").pk
    assert found("ремонт крыши") == [in_summary, together, passing]
    assert found("ремонт крыши", sort="newest") == [passing, together, in_summary]


def test_the_snippet_quotes_the_original_text_safely(register, ask):
    register(text="Вступление. " * 60 + "Течёт <b>КРЫША</b> нашего дома. " + "Заключение. " * 60)
    [row] = ask(q="крыши течет")["results"]
    assert "<mark>Течёт</mark> &lt;b&gt;<mark>КРЫША</mark>&lt;/b&gt;" in row["snippet"]
    assert row["snippet"].startswith("…Вступление") and len(row["snippet"]) < 300
    register("Сломан забор")
    assert ask(q="заборы")["results"][0]["snippet"] == "Сломан <mark>забор</mark>"


@pytest.mark.usefixtures("_both_plans")
def test_many_hits_are_capped_yet_paging_reaches_them_all(office, register, ask, monkeypatch):
    monkeypatch.setattr(selectors, "MOST_RANKED", 27)
    now = timezone.now()
    ids = [register("Дом 777", at=now - timedelta(days=age)).pk for age in range(56)]
    numbered(Document.objects.get(pk=ids[-1]), "777")
    for sort in ("relevance", "newest"):
        reply = ask(q="777", facets=1, sort=sort)
        assert (reply["total"], reply["capped"], reply["facets"]["state"][0]["count"]) == (27, True, 27)
        seen = [row["id"] for row in reply["results"]]
        while reply["next"]:
            reply = client_of(office.clerk).get(reply["next"]).json()
            seen += [row["id"] for row in reply["results"]]
        assert seen == (ids if sort == "newest" else [ids[-1], *ids[:-1]])


def test_hits_and_counts_hold_only_what_the_user_may_see(office, register, ask):
    kind = Kind.objects.create(name="Жалоба")
    mine = register_and_assign(office.clerk, {"summary": "Крыша", "kind": kind}, [office.executor.party])
    register("Крыша", kind=kind)
    register("Крыша", kind=kind, access="restricted")
    for parameters in ({"q": "крыша"}, {}):
        reply = ask(office.executor, facets=1, **parameters)
        assert [row["id"] for row in reply["results"]] == [mine.pk]
        assert reply["facets"]["kind"] == [{"id": kind.pk, "name": "Жалоба", "count": 1}]
    assert [ask(user, q="крыша")["total"] for user in (office.outsider, office.admin, office.clerk)] == [0, 2, 3]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.text() | st.text("\"«»'\\%_*()|&!:^-/.{}$ №019аеaNEAROİß²\0"))
@example("крыша AND OR NOT NEAR( * ^ '")
@example('"' + "крыша " * 500 + '"')
@example("1-" * 600)
def test_any_string_is_a_query(office, register, ask, typed):
    register(text=f"Крыша {typed}")
    assert isinstance(ask(q=typed)["results"], list)
    assert client_of(office.clerk).get("/documents/", {"q": typed}).status_code == 200


@pytest.mark.usefixtures("_both_plans")
def test_rare_and_common_words_find_the_same_in_the_same_order(office, register):
    mine = [register_and_assign(office.clerk, {"summary": "Крыша"}, [office.executor.party]) for _ in range(2)]
    register("Крыша")
    assert list(matching.matching(visible_to(office.executor).order_by("-id"), parse("крыша"))) == mine[::-1]
