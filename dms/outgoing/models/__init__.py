from dms.outgoing.models.approval import Decision, Round, Signature, Visa
from dms.outgoing.models.dispatch import Dispatch
from dms.outgoing.models.letterheads import FrozenLetter, Letterhead
from dms.outgoing.models.repeats import RepeatingItem
from dms.outgoing.models.revisions import Revision
from dms.outgoing.models.routes import DefaultApprover, DefaultRoute

__all__ = [
    "Decision",
    "DefaultApprover",
    "DefaultRoute",
    "Dispatch",
    "FrozenLetter",
    "Letterhead",
    "RepeatingItem",
    "Revision",
    "Round",
    "Signature",
    "Visa",
]
