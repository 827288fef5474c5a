from dms.people.models import Role, User
from dms.people.permissions import require_role

CURATORS = (Role.ADMIN, Role.CLERK)


def require_curator(user: User) -> User:
    """May see rubrics' words and work through the doubtful documents."""
    return require_role(user, *CURATORS)


def require_rubric_admin(user: User) -> User:
    """May change rubrics and their words, and run and decide the review."""
    return require_role(user, Role.ADMIN)
