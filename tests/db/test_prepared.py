from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from dms.db.prepared import prepared, set_prefetched
from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Rubric


def test_a_query_is_built_once_and_read_afresh_with_each_call_s_values(db):
    builds = []

    @prepared
    def named(ids, name):
        builds.append(1)
        return Rubric.objects.filter(pk__in=ids, name=name, retired=False).select_related("parent")

    parent = Rubric.objects.create(name="100%s '")
    child = Rubric.objects.create(name="Кровли", parent=parent)
    assert named({parent.pk, child.pk}, parent.name) == [parent]
    assert named([child.pk], child.name)[0].parent.name == parent.name
    assert named([], child.name) == named([parent.pk], child.name) == []
    Rubric.objects.update(retired=True)
    assert named([child.pk], child.name) == []
    assert builds == [1]


def test_threads_share_a_query_but_not_its_values_or_its_connection(committed_db):
    names = prepared(lambda pk: Rubric.objects.filter(pk=pk).values_list("name", flat=True))

    def read(rubric):
        try:
            return all(names(rubric.pk) == [rubric.name] for _ in range(50))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(read, [Rubric.objects.create(name=name) for name in "абвг"]))


def test_prefetched_rows_and_their_owner_need_no_query(office, django_assert_num_queries):
    document = register_and_assign(
        office.clerk, {"summary": "Течёт", "rubrics": [Rubric.objects.create(name="Кровли")]}
    )
    set_prefetched(document, "filings", list(document.filings.model.objects.all()))
    with django_assert_num_queries(0):
        assert [filing.document for filing in document.filings.all()] == [document]
