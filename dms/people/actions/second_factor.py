"""One-time codes from an authenticator app as a second step of signing in."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_otp.plugins.otp_totp.models import TOTPDevice

from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.people.permissions import require_role

TURNED_ON = Action("user.second_factor_on", gettext_lazy("Second factor turned on"))
TURNED_OFF = Action("user.second_factor_off", gettext_lazy("Second factor turned off"))


def require_code(user: User, code: str, *, confirmed: bool = True) -> None:
    """A code works once, and each wrong one doubles the wait before the next try."""
    with change():
        device = TOTPDevice.objects.filter(user=user, confirmed=confirmed).first()
        right = device is not None and device.verify_token(code.replace(" ", ""))
    # Raised outside the transaction, so that the failure stays counted.
    if not right:
        raise ValidationError({"code": _("This code is not right. Wait for the next one and try again.")})


@change()
def enrolment_link(user: User) -> str:
    """The `otpauth:` link for a device that is not in use until `turn_on`."""
    return str(TOTPDevice.objects.get_or_create(user=user, confirmed=False, name="app")[0].config_url)


def turn_on(user: User, code: str) -> None:
    require_code(user, code, confirmed=False)
    with change():
        TOTPDevice.objects.filter(user=user).update(confirmed=True)
        TURNED_ON.record(user, owner=user.username)


def turn_off(actor: User, owner: User, code: str = "") -> None:
    """The owner shows a code. An admin needs none to help someone who has lost their phone."""
    if actor == owner:
        require_code(owner, code)
    else:
        require_role(actor, Role.ADMIN)
    with change():
        TOTPDevice.objects.filter(user=owner).delete()
        TURNED_OFF.record(actor, owner=owner.username)
