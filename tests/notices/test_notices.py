from dms.documents.models import Document
from dms.notices.models import Notice
from dms.staffing.actions.substitutions import name_substitute
from tests.conftest import client_of
from tests.control.scenes import day, give, on, queries_of


def told(task):
    return sorted(Notice.objects.filter(document=task.document_id).values_list("user__username", flat=True))


def test_substitutes_hear_of_ordinary_documents_while_they_stand_in(office):
    with on("05.07"):
        name_substitute(office.executor, office.executor.party, office.outsider.party, day("05.07"), day("18.07"))
        assert told(give(office, office.executor.party)) == ["executor", "outsider"]
        assert told(give(office, office.executor.party, access="confidential")) == ["executor"]
    with on("19.07"):
        assert told(give(office, office.executor.party)) == ["executor"]
        client = client_of(office.outsider)
        assert client.get("/api/v1/notices/").json()["results"] == []
        assert 'id="unread"' not in client.get("/notices/").text


def test_a_units_work_reaches_the_substitute_of_its_head(office):
    with on("05.07"):
        name_substitute(office.manager, office.manager.party, office.colleague.party, day("05.07"), day("18.07"))
        assert told(give(office, office.unit)) == ["colleague"]


def test_reading_in_pages(office):
    first, second, _third = (give(office, office.executor.party) for _ in range(3))
    client = client_of(office.executor)
    page = client.get("/notices/").text
    assert "Resolution written" in page
    assert 'id="unread">3<' in page
    opened = client.post(f"/notices/{Notice.objects.get(document=first.document_id).pk}/open/")
    assert opened.url == Document.objects.get(pk=first.document_id).get_absolute_url()
    assert 'id="unread">2<' in client.get("/notices/").text
    client.post("/notices/read/", {"up_to": Notice.objects.get(document=second.document_id).pk}, format="multipart")
    assert 'id="unread">1<' in client.get("/notices/").text


def test_reading_over_rest(office):
    for party in (office.executor.party, office.executor.party, office.colleague.party):
        give(office, party)
    client = client_of(office.executor)

    def unread():
        return client.get("/api/v1/notices/?unread=true").json()["results"]

    newest, oldest = unread()
    assert (newest["wording"], newest["actor"]) == ("Resolution written", "Manager")
    assert client_of(office.colleague).post(f"/api/v1/notices/{newest['id']}/read/").status_code == 404
    assert client.post(f"/api/v1/notices/{newest['id']}/read/").status_code == 204
    assert unread() == [oldest]
    assert client.post("/api/v1/notices/read/", {"up_to": 10**30}).status_code == 204
    assert unread() == []
    assert office.colleague.notices.get().read_at is None


def test_queries_do_not_grow_with_notices(office):
    def measure():
        give(office, office.executor.party)
        return [queries_of(client_of(office.executor), url) for url in ("/notices/", "/api/v1/notices/")]

    assert measure() == measure()
