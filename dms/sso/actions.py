"""Keeping logins as the directory has them."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.people.actions.directories import save_entry
from dms.people.actions.tokens import revoke_all_tokens
from dms.people.models import Party, Role, User, operator
from dms.people.selectors import stored_login
from dms.sso.identity import Identity
from dms.sso.models import DirectoryAccount

OIDC_SESSION = timedelta(hours=12)


@change()
def link_account(actor: User, account: DirectoryAccount) -> None:
    save_entry(actor, account)
    account.user.set_unusable_password()
    save_entry(actor, account.user)


def admit(source: str, identity: Identity) -> User:
    """The login of a person whom the directory has just vouched for. A refusal names its cause."""
    with change():
        account = _account_of(source, identity)
        if account:
            follow_directory(account, identity)
    # Outside the change, so that a suspension stays.
    if account is None or identity.role is None:
        raise ValidationError(_("The directory gives you no role in Dyak. Ask your administrator."))
    if not account.user.is_active:
        raise ValidationError(_("This login has been switched off in Dyak."))
    return account.user


def _account_of(source: str, identity: Identity) -> DirectoryAccount | None:
    accounts = DirectoryAccount.objects.filter(source=source).select_related("user__party")
    known = accounts.filter(subject=identity.subject).first()
    known = known or accounts.filter(subject="", user__username=stored_login(identity.username)).first()
    if known or identity.role is None:
        return known
    if User.objects.spellings_of(identity.username):
        message = _("Dyak already has the login “%(name)s”. An administrator can tie it to the directory.")
        raise ValidationError(message % {"name": identity.username})
    if not any(admin.has_usable_password() for admin in User.objects.filter(role=Role.ADMIN, is_active=True)):
        raise ValidationError(_("One administrator must keep a password in Dyak, for when the directory is down."))
    # Never an employee of the same name: a namesake would get their restricted documents.
    party = save_entry(operator(), Party(name=identity.name or identity.username))
    user = User(username=identity.username, role=identity.role, email=identity.valid_email, party=party)
    user.set_unusable_password()
    return DirectoryAccount.objects.create(user=save_entry(operator(), user), source=source)


@change()
def follow_directory(account: DirectoryAccount, identity: Identity | None) -> None:
    """`identity` is None for someone whom the directory no longer has."""
    account.refresh_from_db()
    user = account.user
    before = user.role, user.email, user.is_active
    if identity and identity.role:
        if account.source == DirectoryAccount.Source.OIDC and timezone.now() - account.confirmed_at > OIDC_SESSION:
            _end_sessions(user)
        user.role, user.email = identity.role, identity.valid_email or user.email
        user.is_active = user.is_active or (account.suspended and not user.party.has_left)
        account.subject, account.confirmed_at, account.suspended = identity.subject, timezone.now(), False
    elif user.is_active:
        user.is_active, account.suspended = False, True
        revoke_all_tokens(operator(), user)
        _end_sessions(user)
    account.save()
    if before != (user.role, user.email, user.is_active):
        save_entry(operator(), user)


def _end_sessions(user: User) -> None:
    """For good, or they would open again when the person is back. A session holds a hash of the password field."""
    if not user.has_usable_password():
        user.set_unusable_password()
        user.save(update_fields=["password"])
