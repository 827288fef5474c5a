from dms.outgoing.models.approval import Decision, Round, Signature, Visa
from dms.outgoing.models.revisions import Revision
from dms.outgoing.models.routes import DefaultApprover, DefaultRoute

__all__ = ["Decision", "DefaultApprover", "DefaultRoute", "Revision", "Round", "Signature", "Visa"]
