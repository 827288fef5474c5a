"""Who may look after the models. Suggestions and forecasts go to whoever may see the document."""

from dms.people.models import Role, User
from dms.people.permissions import own_parties, require_role


def require_model_admin(actor: User) -> User:
    return require_role(actor, Role.ADMIN)


def never_offered_to(user: User) -> set[int]:
    """Whoever hands work out is not offered it back. Clerks and admins only write down what others decide."""
    return own_parties(user) if user.role in (Role.MANAGER, Role.EXECUTOR) else set()
