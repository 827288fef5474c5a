from typing import Any

import django_filters as filters
from django import forms
from django.db.models import BigIntegerField, QuerySet

from dms.documents.models.deadlines import overdue_now
from dms.people.permissions import current_user
from dms.resolutions import selectors
from dms.resolutions.models import Extension, Task
from dms.resolutions.permissions import TaskPermissions


class IdFilter(filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=BigIntegerField.MAX_BIGINT, **options)


class TaskFilter(filters.FilterSet):  # type: ignore[misc]
    document = IdFilter()
    resolution = IdFilter()
    parent = IdFilter()
    author = IdFilter()
    appointed = IdFilter()
    executor = IdFilter()
    state = filters.MultipleChoiceFilter(choices=Task.State.choices, distinct=False)
    role = filters.ChoiceFilter(choices=Task.Role.choices)
    due_from = filters.DateFilter("due_on", "gte")
    due_to = filters.DateFilter("due_on", "lte")
    overdue = filters.BooleanFilter(method="by_overdue")
    waiting = filters.ChoiceFilter(
        method="by_waiting",
        choices=[("work", "Open tasks on my desk"), ("decision", "Reports and returns that I decide")],
    )

    class Meta:
        model = Task
        fields: list[str] = []

    def by_overdue(self, tasks: QuerySet[Task], name: str, wanted: bool) -> QuerySet[Task]:
        return tasks.filter(overdue_now() if wanted else ~overdue_now())

    def by_waiting(self, tasks: QuerySet[Task], name: str, wanted: str) -> QuerySet[Task]:
        permissions = TaskPermissions(current_user(self.request))
        if wanted == "work":
            return tasks & selectors.tasks_of(permissions)
        return tasks & (selectors.reports_to_review(permissions) | selectors.returned_to(permissions))


class ExtensionFilter(filters.FilterSet):  # type: ignore[misc]
    document = IdFilter()
    task = IdFilter()
    state = filters.ChoiceFilter(choices=Extension.State.choices)
    waiting = filters.ChoiceFilter(method="by_waiting", choices=[("decision", "Requests that I decide")])

    class Meta:
        model = Extension
        fields: list[str] = []

    def by_waiting(self, extensions: QuerySet[Extension], name: str, wanted: str) -> QuerySet[Extension]:
        return extensions & selectors.requests_awaiting(TaskPermissions(current_user(self.request)))
