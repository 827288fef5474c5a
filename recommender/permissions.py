"""Who may look after the models. Suggestions and forecasts go to whoever may see the document."""

from dms.people.models import Role, User
from dms.people.permissions import require_role


def require_model_admin(actor: User) -> User:
    return require_role(actor, Role.ADMIN)
