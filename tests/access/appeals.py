"""Appeals in the access table. A case's `{waiting}` appeal has `{decision}`, a forwarding with unsent letters."""

from dms.appeals.actions.decisions import forward_appeal
from dms.appeals.models import Ground, Particulars, Reception
from dms.documents.models import Document, Rubric
from dms.people.models import Correspondent
from tests.access.rules import ADMIN, CLERK, MANAGER, WORKERS, ask, delete, form, get, patch, post, put, shows

API, REPORTERS, DECIDERS = "/api/v1", CLERK | ADMIN, CLERK | MANAGER
GUID = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
RECEPTION = {"applicant": "{sender}", "official": "{colleague}", "summary": "О крыше", "access": "ordinary"}
GROUND, SOURCE = {"ground": "{ground}"}, {"forwarder": "{body}", "forwarder_number": "А-1"}

APPEALS = {
    "/documents/{document}/forward/": form(DECIDERS | WORKERS, {"other": "Прокуратура"}),
    API + "/documents/{document}/forward/": post(DECIDERS | WORKERS, {"to": ["Прокуратура"]}),
    "/documents/{document}/no-reply/": form(DECIDERS, GROUND),
    API + "/documents/{document}/no-reply/": post(DECIDERS, GROUND),
    "/documents/{waiting}/decisions/{decision}/call-off/": post(DECIDERS),
    API + "/documents/{waiting}/decisions/{decision}/": delete(DECIDERS),
    "/documents/{document}/source/": form(CLERK, SOURCE),
    API + "/documents/{document}/source/": patch(CLERK, SOURCE),
    "/documents/{document}/source/report/": post(DECIDERS | WORKERS),
    API + "/documents/{document}/source/report/": post(DECIDERS | WORKERS),
    "/documents/{document}/results/": form(DECIDERS, {"rubric_{rubric}": "explained"}),
    "/documents/{document}/reply-file/": form(DECIDERS, {"file": "{file}"}),
    API + "/documents/{document}/reply-file/": put(DECIDERS, {"reply_file": "{file}"}),
    "/documents/{waiting}/reception/": shows(),
    API + "/documents/{waiting}/appeal/": shows(),
    "/appeals/reception/": form(CLERK, {**RECEPTION, "held_at": "2027-03-22T10:00"}),
    API + "/appeals/receptions/": post(CLERK, RECEPTION),
    API + "/appeals/grounds/": get(),
    "/appeals/sstu/?month=2027-03": shows(REPORTERS) + ask(REPORTERS),
    API + "/reports/sstu/?month=2027-03": shows(REPORTERS) + post(REPORTERS, {"month": "2027-03"}),
    "/appeals/sstu/account/": form(REPORTERS, {"identifier": GUID}),
    API + "/reports/sstu/account/": put(REPORTERS, {"department_id": GUID}),
    "/appeals/classifier/": form(REPORTERS, {"rubric_{rubric}": "{entry}"}),
    "/appeals/classifier/{rubric}/": form(REPORTERS, {"entry": "{entry}"}),
    API + "/appeals/classifier/": get(REPORTERS) + post(REPORTERS, {"rubric": "{rubric}", "entry": "{entry}"}),
}


def add_directories():
    rows = {
        "entry": Rubric.objects.create(name="Перебои в теплоснабжении", code="0005.0005.0056.1153"),
        "body": Correspondent.objects.create(name="Аппарат губернатора"),
        "ground": Ground.objects.get(article__startswith="ч. 4 "),
    }
    return {name: row.pk for name, row in rows.items()}


def add_particulars(clerk, appeal, waiting, body, outgoing):
    Particulars.objects.create(document=appeal, forwarder_id=body, report_expected=True)
    Reception.objects.create(
        document=waiting, official=clerk.party, held_at=waiting.registered_at, oral_answer=waiting.summary
    )
    decision = forward_appeal(clerk, waiting, [Correspondent.objects.get(pk=body)])
    # The branch's letters go into the branch's journal, as its replies do.
    Document.objects.filter(pk__in=decision.letters.values("letter")).update(journal=outgoing)
    return {"decision": decision.pk}
