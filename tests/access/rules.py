"""The words in which the access table is written."""

from dataclasses import dataclass, field, replace

NOBODY = frozenset()
ADMIN, CLERK, MANAGER, EXECUTOR, SUBSTITUTE, CUSTODIAN, STRANGER = (
    frozenset([name]) for name in ("admin", "clerk", "manager", "executor", "substitute", "custodian", "stranger")
)
WORKERS = EXECUTOR | SUBSTITUTE
STAFF = ADMIN | CLERK | MANAGER | WORKERS | CUSTODIAN
PUBLIC = STAFF | STRANGER


@dataclass(frozen=True)
class Call:
    """`who` may make this call, provided that they see the case in its address. For the rest it is a 404 or a 403."""

    method: str
    who: frozenset
    body: dict = field(default_factory=dict)
    # Who may, when the case is the draft.
    draft: frozenset = NOBODY
    # Those who do not even see the thing in the address, though it is no document.
    hidden_from: frozenset = NOBODY
    # The call must change something, which shows that the body is good and the refusals are about permission.
    changes: bool = False
    # The answer must name the case in the address, or else the ordinary one: the control for the search for leaks.
    shows: bool = False
    # Those who see the card may open this form even if they may not send it.
    harmless: bool = False


def get(who=STAFF, **options):
    return [Call("GET", who, **{"draft": who, **options})]


def shows(who=STAFF, **options):
    return get(who, shows=True, **options)


def _change(method):
    return lambda who, body=None, **options: [Call(method, who, body or {}, **{"changes": True, **options})]


post, put, patch, delete = map(_change, ("POST", "PUT", "PATCH", "DELETE"))


def ask(who, body=None, **options):
    """A POST that need not change anything."""
    return post(who, body, changes=False, **options)


def form(who, body=None, **options):
    """A page that only those who may send it can open."""
    [sending] = post(who, body, **options)
    return [replace(sending, method="GET", body={}, changes=False), sending]


def card_form(who, body=None, **options):
    return form(who, body, harmless=True, **options)
