from dms.people.models import Role

CURATORS = (Role.ADMIN, Role.CLERK)
