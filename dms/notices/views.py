from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from dms.notices.selectors import dismiss_hidden, mark_all_read, mark_read, notices_of
from dms.notices.tables import NoticeTable
from dms.people.permissions import current_user


@require_safe
def notice_list(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    dismiss_hidden(user)
    notices = notices_of(user)
    if request.GET.get("unread"):
        notices = notices.filter(read_at=None)
    return render(request, "notices/list.html", {"table": NoticeTable(notices, request)})


@require_POST
def open_notice(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    notice = get_object_or_404(notices_of(user), pk=pk)
    mark_read(user, notice)
    return redirect(notice.document)


@require_POST
def read_all(request: HttpRequest) -> HttpResponse:
    mark_all_read(current_user(request), forms.IntegerField(required=False).clean(request.POST.get("up_to")))
    return redirect("notices:list")
