"""Who may read and change what, as docs/ says. Every route of the site and the API needs a line here.

`{names}` are the ids in world.py. An address with a case's id is tried on each of the five cases.
"""

from tests.access.appeals import APPEALS
from tests.access.archive import ARCHIVE
from tests.access.dispatch import DISPATCH
from tests.access.inbox import INBOX
from tests.access.outgoing import APPROVAL
from tests.access.queue import QUEUE
from tests.access.rules import (
    ADMIN,
    CLERK,
    CUSTODIAN,
    EXECUTOR,
    MANAGER,
    NOBODY,
    PUBLIC,
    STAFF,
    WORKERS,
    ask,
    card_form,
    delete,
    form,
    get,
    patch,
    post,
    put,
    shows,
)
from tests.access.world import COMMON_WORD

API = "/api/v1"
KEEPERS, AUTHORS = CLERK | ADMIN, CLERK | EXECUTOR
NAME, REASON, COMMENT = {"name": "Новое имя"}, {"reason": "Так решено"}, {"comment": "Так решено"}
MORE_TIME, ITEM = {**REASON, "days": 5}, {"executors": ["{colleague}"]}
CARD = {"summary": "Новое содержание", "access": "ordinary"}
FILE = {"file": ("письмо.txt", "Прошу починить крышу")}
JOURNAL_FILE = {"file": ("журнал.csv", "Дата;Содержание\n01.02.2027;Крыша\n")}
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_FILE = {"file": ("темы.ttl", f'<urn:roof> a <{SKOS}Concept>; <{SKOS}prefLabel> "Крыша"@ru .')}
SEARCH, MARCH = f"?q={COMMON_WORD}", "?first=2027-03-01&last=2027-03-31"

SITE = {
    "/": shows(),
    "/health/": get(PUBLIC),
    "/language/": get(PUBLIC) + ask(PUBLIC, {"language": "ru"}),
    "/setup/": form(NOBODY, hidden_from=PUBLIC),
    "/sign-in/": form(PUBLIC, changes=False),
    "/sign-in/oidc/": get(NOBODY, hidden_from=PUBLIC),
    "/metrics": get(NOBODY, hidden_from=PUBLIC),
    "/sign-out/": ask(STAFF),
    "/profile/": form(STAFF),
    "/profile/password/": form(STAFF, changes=False),
    "/profile/second-factor/": form(STAFF, changes=False),
    "/profile/tokens/{token}/revoke/": post(CLERK, hidden_from=STAFF - CLERK),
    "/jobs/1/progress/": get(ADMIN),
    "/status/": get(ADMIN),
    API + "/status/": get(ADMIN),
    API + "/schema/": get(PUBLIC),
    API + "/docs/": get(PUBLIC),
    API + "/changes/?limit=1000": shows(),
}

CARDS = {
    "/documents/": shows(),
    "/documents/" + SEARCH: shows(),
    "/documents/print/": shows(),
    "/documents/?order=executor": shows(),
    "/documents/{document}/preview/": shows(),
    "/documents/views/": ask(STAFF, {"name": "Мои", "query": "state=open"}),
    "/documents/views/1/delete/": ask(STAFF),
    "/documents/assign/?ids=1": form(CLERK | MANAGER, ITEM, changes=False),
    "/documents/close/?ids=1": form(CLERK, REASON, changes=False),
    API + "/documents/": shows() + post(CLERK, CARD),
    API + "/documents/" + SEARCH + "&facets=1": shows() + post(CLERK, CARD),
    "/documents/new/": form(CLERK, {**CARD, "journal": "{appeals}"}),
    "/documents/sender-hints/": ask(
        STAFF, {"correspondent": "{sender}", "sender_number": "17", "sender_date": "2027-03-01"}, shows=True
    ),
    "/documents/journal-hint/": ask(STAFF, {"journal": "{appeals}", "text": "Помогите"}),
    "/documents/{document}/": shows(),
    "/documents/{document}/history/": shows(),
    "/documents/{document}/edit/": form(CLERK, {**CARD, "journal": "{outgoing}", "draft": "1"}, draft=AUTHORS),
    "/documents/{document}/discard/": post(NOBODY, draft=AUTHORS),
    API + "/documents/{document}/": shows() + patch(CLERK, CARD, draft=AUTHORS) + delete(NOBODY, draft=AUTHORS),
    API + "/documents/{document}/register/": post(NOBODY, draft=CLERK),
    "/documents/{document}/reregister/": form(CLERK, {"journal": "{outgoing}"}),
    API + "/documents/{document}/reregister/": post(CLERK, {"journal": "{outgoing}"}),
    "/documents/{document}/reply/": post(STAFF - ADMIN),
    API + "/documents/{document}/reply/": post(STAFF - ADMIN),
    API + "/documents/{document}/results/": post(
        CLERK | MANAGER, {"results": [{"rubric": "{rubric}", "result": "explained"}]}
    ),
    "/documents/{document}/links/": card_form(CLERK, {"type": "repeat", "target": "{target_number}"}, draft=AUTHORS),
    API + "/documents/{document}/links/": post(CLERK, {"type": "repeat", "target": "{target}"}, draft=AUTHORS),
    "/documents/{document}/links/{link}/remove/": post(CLERK, draft=AUTHORS),
    API + "/documents/{document}/links/{link}/": delete(CLERK, draft=AUTHORS),
    "/documents/{document}/access/": card_form(CUSTODIAN, {"party": "{colleague}"}),
    API + "/documents/{document}/access/": post(CUSTODIAN, {"party": "{colleague}"}),
    "/documents/{document}/access/{party}/withdraw/": post(CUSTODIAN),
    API + "/documents/{document}/access/{party}/": delete(CUSTODIAN),
}
for address, body in {
    "/documents/{document}/annul/": REASON,
    "/documents/{document}/close/": REASON,
    "/documents/{letter}/reopen/": REASON,
}.items():
    CARDS |= {address: card_form(CLERK, body), API + address: post(CLERK, body)}

# The manager attached the files of the registered cases, and the executor that of the draft.
FILES = {
    "/documents/{document}/files/": shows(),
    "/documents/{document}/files/attach/": post(STAFF, FILE, draft=AUTHORS),
    API + "/documents/{document}/files/": shows() + post(STAFF, FILE, draft=AUTHORS),
    API + "/documents/{document}/files/{file}/": shows() + delete(CLERK | MANAGER, draft=AUTHORS),
    API + "/documents/{document}/files/{file}/content/": shows(),
    API + "/documents/{document}/files/{file}/text/": shows(),
    "/files/{file}/": shows(),
    "/files/{file}/download/": shows(),
    "/files/{file}/inline/": shows(),
    "/files/{file}/pages/": shows(),
    "/files/{scan}/pages/1/": get(),
    "/files/{file}/remove/": post(CLERK | MANAGER, draft=AUTHORS),
    "/uploads/": post(STAFF, FILE),
    "/uploads/{upload}/": get(CLERK, hidden_from=STAFF - CLERK),
    "/uploads/{upload}/inline/": get(CLERK, hidden_from=STAFF - CLERK),
}

RESOLUTION_FORM = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0, "form-0-executors": "{colleague}"}
WORK = {
    "/tasks/": get(),
    "/documents/{document}/resolution/": form(MANAGER | CLERK, RESOLUTION_FORM),
    API + "/documents/{document}/resolutions/": get() + post(MANAGER | CLERK, {"items": [ITEM]}),
    "/resolutions/{resolution}/slip/": shows(),
    API + "/documents/{document}/term/": get(),
    # One page for both: a manager extends, the others ask.
    "/documents/{document}/extend/": form(MANAGER | WORKERS | CLERK, MORE_TIME),
    API + "/documents/{document}/ask-extension/": post(WORKERS | CLERK, MORE_TIME),
    API + "/documents/{document}/extend/": post(MANAGER, MORE_TIME),
    API + "/tasks/": shows(),
    API + "/tasks/?waiting=work": get(),
    API + "/tasks/?waiting=decision": get(),
    API + "/tasks/{task}/": shows(),
    "/tasks/{task}/ask-extension/": form(WORKERS, MORE_TIME),
    API + "/tasks/{task}/ask-extension/": post(WORKERS, MORE_TIME),
    API + "/extensions/": shows(),
    API + "/extensions/{extension}/": shows(),
    "/extensions/{extension}/grant/": post(MANAGER),
    API + "/extensions/{extension}/grant/": post(MANAGER),
    "/notices/": get(),
    API + "/notices/": get(),
    "/notices/read/": ask(STAFF),
    API + "/notices/read/": ask(STAFF),
    "/notices/{notice}/open/": post(EXECUTOR, hidden_from=STAFF - EXECUTOR),
    API + "/notices/{notice}/read/": post(EXECUTOR, hidden_from=STAFF - EXECUTOR),
}
for address, (who, body) in {
    "/tasks/{task}/report/": (WORKERS, {"text": "Сделано"}),
    "/tasks/{task}/delegate/": (WORKERS, ITEM),
    "/tasks/{task}/return/": (WORKERS, REASON),
    "/tasks/{to_read}/acknowledge/": (WORKERS, {}),
    "/tasks/{reported}/accept/": (MANAGER, COMMENT),
    "/tasks/{reported}/rework/": (MANAGER, COMMENT),
    "/tasks/{task}/reassign/": (MANAGER, {"executor": "{colleague}"}),
    "/tasks/{task}/extend/": (MANAGER, MORE_TIME),
    "/tasks/{task}/cancel/": (MANAGER, REASON),
    "/extensions/{extension}/refuse/": (MANAGER, COMMENT),
}.items():
    WORK |= {address: form(who, body), API + address: post(who, body)}

CONTROL = {API + "/control/": get()}
for address, calls in {
    "tasks/overdue/": shows(),
    "tasks/due-soon/": shows(),
    "tasks/my-overdue/": get(),
    "tasks/to-review/": get(),
    "documents/drafts/": get(),
    "documents/asking-for-time/": get(),
}.items():
    CONTROL |= {f"/control/{address}": calls, f"/control/{address}?export=1": calls, f"{API}/control/{address}": calls}
for address, calls in {
    "discipline/": get(),
    "discipline/tasks/": shows(),
    "appeals/": get(),
    "appeals/documents/": shows(),
    "appeals/questions/": shows(),
}.items():
    for each in (
        f"/control/{address}{MARCH}",
        f"/control/{address}{MARCH}&export=1",
        f"{API}/reports/{address}{MARCH}",
    ):
        CONTROL[each] = calls

LEAVE = {"absent": "{executor}", "substitute": "{colleague}", "starts_on": "2027-07-05", "ends_on": "2027-07-18"}
LEAVING = {"successor": "{colleague}", "left_on": "2027-03-23"}
IN_CHARGE = EXECUTOR | MANAGER | ADMIN
PEOPLE = {
    # On the page, those in charge of nobody name a substitute for themselves.
    "/substitutions/": form(STAFF, LEAVE),
    API + "/substitutions/": get() + post(IN_CHARGE, LEAVE),
    "/substitutions/{substitution}/end/": post(IN_CHARGE, hidden_from=CUSTODIAN),
    API + "/substitutions/{substitution}/end/": post(IN_CHARGE, hidden_from=CUSTODIAN),
    "/departures/": get(ADMIN),
    API + "/departures/": get(ADMIN) + post(ADMIN, {"employee": "{executor}", **LEAVING}),
    "/departures/{departure}/undo/": post(ADMIN),
    API + "/departures/{departure}/undo/": post(ADMIN),
    "/employees/merge/": form(ADMIN, {"extra": "{party}", "into": "{executor}"}),
    API + "/employees/{party}/merge/": post(ADMIN, {"into": "{executor}"}),
    "/employees/{executor}/handover/": shows(ADMIN) + post(ADMIN, LEAVING),
    API + "/employees/{executor}/handover/": shows(ADMIN),
}

UNKNOWN_SENDER = {"hidden_from": STAFF - KEEPERS}
DIRECTORIES = {
    "/correspondents/": get(KEEPERS),
    "/correspondents/new/": form(KEEPERS, NAME),
    "/correspondents/{sender}/": form(KEEPERS, NAME),
    "/correspondents/{sender}/merge/": form(KEEPERS, {"into": "{correspondent}"}),
    API + "/directories/correspondents/": get() + post(KEEPERS, NAME),
    API + "/directories/correspondents/{sender}/": get() + patch(KEEPERS, NAME),
    API + "/directories/correspondents/{far_sender}/": get(KEEPERS, **UNKNOWN_SENDER)
    + patch(KEEPERS, NAME, **UNKNOWN_SENDER),
    API + "/directories/correspondents/{sender}/merge/": post(KEEPERS, {"into": "{correspondent}"}),
    API + "/directories/executors/": get(),
    API + "/term-rules/": get() + post(ADMIN, {**NAME, "length": 3, "kind": "{kind}"}),
    API + "/term-rules/{rule}/": get() + patch(ADMIN, NAME) + delete(ADMIN),
    API + "/calendar/2027/": get() + put(ADMIN, {"confirmed": True, "days": []}),
}
for directory, (entry, body) in {
    "journals": ("{journal}", {**NAME, "type": "internal", "pattern": "Н-{{n}}"}),
    "kinds": ("{kind}", NAME),
    "urgencies": ("{urgency}", {**NAME, "rank": 7}),
    "rubrics": ("{rubric}", NAME),
    "custom-fields": ("{custom_field}", NAME),
    "parties": ("{party}", NAME),
}.items():
    DIRECTORIES[f"{API}/directories/{directory}/"] = get() + post(ADMIN, body)
    DIRECTORIES[f"{API}/directories/{directory}/{entry}/"] = get() + patch(ADMIN, NAME)

# No document, task or line of history may be reached from here: a model that is registered and not listed fails.
DJANGO_ADMIN = {
    "/admin/": get(ADMIN),
    "/admin/sso/directoryaccount/": get(ADMIN),
    "/admin/sso/directoryaccount/add/": form(ADMIN, {"user": "{user}", "source": "ldap"}),
    "/admin/sso/directoryaccount/{directory_account}/change/": form(ADMIN, changes=False),
    "/admin/sso/directoryaccount/{directory_account}/delete/": form(ADMIN),
    "/admin/people/office/": form(ADMIN, NAME),
    "/admin/resolutions/calendaryear/": form(ADMIN, {"off": "2027-03-10"}),
    "/admin/people/user/{user}/password/": form(ADMIN, {"password1": "long-enough-1", "password2": "long-enough-1"}),
}
for model, entry in {
    "people/party": "{party}",
    "people/correspondent": "{correspondent}",
    "people/user": "{user}",
    "documents/journal": "{journal}",
    "documents/kind": "{kind}",
    "documents/urgency": "{urgency}",
    "documents/rubric": "{rubric}",
    "documents/customfield": "{custom_field}",
    "outgoing/defaultroute": "{route}",
    "appeals/ground": "{ground}",
    "resolutions/termrule": "{rule}",
    "resolutions/calendarday": "{day}",
}.items():
    DJANGO_ADMIN[f"/admin/{model}/"] = get(ADMIN)
    for page in ("add/", f"{entry}/change/", f"{entry}/delete/"):
        DJANGO_ADMIN[f"/admin/{model}/{page}"] = form(ADMIN, changes=False)
DJANGO_ADMIN |= {
    "/admin/documents/kind/add/": form(ADMIN, NAME),
    "/admin/documents/kind/{kind}/change/": form(ADMIN, NAME),
    "/admin/documents/kind/{kind}/delete/": form(ADMIN, {"post": "yes"}),
    "/admin/people/party/{executor}/delete/": form(ADMIN, changes=False),
    "/admin/people/user/": form(ADMIN, {"action": "revoke_tokens", "ids": "{user}"}, changes=False),
}

EXCHANGE = {
    "/import/": form(ADMIN, JOURNAL_FILE),
    "/import/{import}/": form(ADMIN, changes=False),
    API + "/imports/": get(ADMIN) + post(ADMIN, JOURNAL_FILE),
    API + "/imports/{import}/": get(ADMIN),
    API + "/imports/{import}/run/": post(ADMIN),
    "/import/{imported}/undo/": form(ADMIN),
    API + "/imports/{imported}/undo/": post(ADMIN),
    "/export/menu/": get(),
    "/export/journal.xlsx?restricted=1": shows(),
    API + "/export/journal.csv?restricted=1": shows(),
}

RECOMMENDER = {
    "/suggestions/form/": ask(STAFF, {"text": COMMON_WORD}),
    "/suggestions/form/{document}/": ask(STAFF, {"text": COMMON_WORD}, draft=STAFF),
    API + "/suggestions/": ask(STAFF, {"text": COMMON_WORD}, shows=True),
    "/documents/{document}/suggested-executors/": ask(STAFF, draft=STAFF),
    API + "/documents/{document}/suggestions/": get(),
    "/documents/{document}/forecast/": get(),
    API + "/documents/{document}/forecast/": get(),
    "/at-risk/": shows(),
    API + "/at-risk/": shows(),
    "/models/": form(ADMIN, changes=False),
    "/models/train/": post(ADMIN),
    "/models/{version}/activate/": post(ADMIN),
    API + "/models/": get(ADMIN),
    API + "/models/{version}/activate/": post(ADMIN),
    API + "/models/runs/": form(ADMIN),
    API + "/models/methods/": get(ADMIN) + patch(ADMIN, changes=False),
    "/quality/": form(ADMIN),
    "/quality/in-use/": get(ADMIN),
    "/quality/methods/": form(ADMIN),
    API + "/quality/": get(ADMIN),
    API + "/quality/evaluations/": post(ADMIN),
}

NEW_RUBRIC, MOVE = {**NAME, "keywords": "крыша"}, {"documents": ["{first_appeal}"]}
RUBRICS = {
    "/documents/{document}/membership/": get(),
    API + "/documents/{document}/membership/": get(),
    "/documents/{document}/membership/confirm/": ask(KEEPERS, draft=CLERK),
    API + "/documents/{document}/membership/confirm/": ask(KEEPERS, draft=CLERK),
    "/rubrics/misfits/": shows(KEEPERS),
    API + "/rubrics/misfits/": shows(KEEPERS),
    "/rubrics/": get(KEEPERS),
    "/rubrics/new/": form(ADMIN, NEW_RUBRIC),
    API + "/rubrics/": post(ADMIN, NEW_RUBRIC),
    "/rubrics/{rubric}/": get(KEEPERS) + post(ADMIN, {"word": "крыша", "weight": 0.5}),
    API + "/rubrics/{rubric}/": get(KEEPERS),
    API + "/rubrics/{rubric}/words/котёл/": put(ADMIN, {"weight": 0.2}) + delete(ADMIN),
    "/rubrics/review/": form(ADMIN),
    API + "/rubrics/review/": form(ADMIN),
    "/rubrics/review/rules/": form(ADMIN, changes=False),
    API + "/rubrics/review/rules/": get(ADMIN) + patch(ADMIN, {"alpha": 0.3}),
    API + "/rubrics/changes/": get(ADMIN),
    "/rubrics/review/{change}/": shows(ADMIN) + post(ADMIN, {"version": 1, "name0": "Котлы"}),
    API + "/rubrics/changes/{change}/": get(ADMIN) + put(ADMIN, {"groups": [NAME]}),
    "/rubrics/review/{change}/documents/": shows(ADMIN) + post(ADMIN, {"ids": MOVE["documents"]}),
    API + "/rubrics/changes/{change}/documents/": shows(ADMIN) + post(ADMIN, {**MOVE, "group": None}),
    "/rubrics/review/{change}/preview/": form(ADMIN, {"version": 1}),
    API + "/rubrics/changes/{change}/preview/": get(ADMIN),
    API + "/rubrics/changes/{change}/apply/": post(ADMIN),
    "/rubrics/review/{change}/postpone/": form(ADMIN, {"until": "2027-05-01"}),
    API + "/rubrics/changes/{change}/postpone/": post(ADMIN),
}
for address in ("{change}/dismiss/", "{dismissed}/reopen/", "{applied}/undo/"):
    RUBRICS |= {f"/rubrics/review/{address}": post(ADMIN), f"{API}/rubrics/changes/{address}": post(ADMIN)}

DEFINITION, CONCEPT = {"high": ["{concept}"]}, {"labels": {"ru": ["Крыша"]}}
ONTOLOGY = {
    "/documents/{document}/concepts/": get(),
    API + "/documents/{document}/concepts/": get(),
    "/ontology/": get(ADMIN),
    "/ontology/concepts/new/": form(ADMIN, {**NAME, "layer": "domain"}),
    "/ontology/concepts/{concept}/": form(ADMIN, {**NAME, "layer": "domain"}),
    "/ontology/concepts/{concept}/delete/": post(ADMIN),
    "/ontology/proposals/": form(ADMIN, {"chosen": ["{proposal}"]}),
    "/ontology/axes/": form(ADMIN, NAME),
    "/ontology/axes/{axis}/": form(ADMIN, NAME),
    "/ontology/axes/{axis}/delete/": post(ADMIN),
    "/ontology/axes/{axis}/unclassified/": get(ADMIN),
    "/ontology/axes/{axis}/new/": form(ADMIN, NAME | DEFINITION),
    "/ontology/classes/{class}/": form(ADMIN, NAME | DEFINITION),
    "/ontology/classes/{class}/delete/": post(ADMIN),
    "/ontology/upkeep/": form(ADMIN, SKOS_FILE),
    "/ontology/formula/": ask(ADMIN, {"formula": "{formula}"}),
    "/ontology/export/skos.ttl": get(ADMIN),
    "/ontology/choices/concepts/": get(),
    "/ontology/choices/examples/": get(),
    API + "/ontology/concepts/": get() + post(ADMIN, CONCEPT),
    API + "/ontology/concepts/{concept}/": get(ADMIN) + patch(ADMIN, CONCEPT) + delete(ADMIN),
    API + "/ontology/axes/": get() + post(ADMIN, NAME),
    API + "/ontology/axes/{axis}/": get() + patch(ADMIN, NAME) + delete(ADMIN),
    API + "/ontology/classes/": get() + post(ADMIN, {**NAME, "axis": "{axis}", "definition": DEFINITION}),
    API + "/ontology/classes/{class}/": get() + patch(ADMIN, NAME) + delete(ADMIN),
    API + "/ontology/classes/try/": ask(ADMIN, {"axis": "{axis}", "definition": DEFINITION}),
    API + "/ontology/classes/draft/": ask(ADMIN, {"examples": ["{target}"]}),
    API + "/ontology/proposals/": form(ADMIN),
    API + "/ontology/proposals/accept/": post(ADMIN, {"ids": ["{proposal}"]}),
    API + "/ontology/proposals/decline/": post(ADMIN, {"ids": ["{proposal}"]}),
    API + "/ontology/import/": post(ADMIN, SKOS_FILE),
    API + "/ontology/export/owl.ttl": get(ADMIN),
    API + "/ontology/index/": get(ADMIN) + put(ADMIN, {"formula": "{formula}"}, changes=False),
}

PARTS = {
    "site": SITE,
    "cards": CARDS,
    "files": FILES,
    "work": WORK,
    "queue": QUEUE,
    "dispatch": DISPATCH,
    "archive": ARCHIVE,
    "approval": APPROVAL,
    "inbox": INBOX,
    "appeals": APPEALS,
    "control": CONTROL,
    "people": PEOPLE,
    "directories": DIRECTORIES,
    "admin": DJANGO_ADMIN,
    "exchange": EXCHANGE,
    "recommender": RECOMMENDER,
    "rubrics": RUBRICS,
    "ontology": ONTOLOGY,
}
TABLE = {address: calls for part in PARTS.values() for address, calls in part.items()}
