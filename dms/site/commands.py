"""Which commands `dyak` has, and its list of them."""

from django.conf import settings
from django.core.management import get_commands, load_command_class
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

# The commands of Django and its libraries that an office needs.
BORROWED = {
    "migrate": gettext_lazy("Bring the database up to date."),
    "axes_reset": gettext_lazy("Lift every lock-out after wrong passwords."),
}
# These run, but are not listed: the child processes, and developers' tools.
CHILDREN = {"perform", "write_download"}
UNLISTED = {*CHILDREN, "check", "makemigrations", "showmigrations", "sqlmigrate", "shell", "spectacular"}


def listed_commands() -> list[str]:
    own = {name for name, app in get_commands().items() if app in settings.PARTS}
    return sorted((own | BORROWED.keys()) - UNLISTED)


def overview() -> str:
    names = listed_commands()
    lines = [_("Usage: dyak COMMAND [options]"), ""]
    for name in names:
        summary = BORROWED.get(name) or load_command_class(get_commands()[name], name).help
        lines.append(f"  {name:{max(map(len, names))}}  {summary}")
    return "\n".join([*lines, "", _("“dyak COMMAND --help” shows a command's options.")])
