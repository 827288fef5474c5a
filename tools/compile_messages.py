"""Compile the translations without GNU gettext: run as a script, or as Hatch's hook that readies the wheel."""

from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGES = ("dms", "recommender", "rubrics", "templates")


def compile_messages(root: Path) -> None:
    for source in (path for package in PACKAGES for path in (root / package).rglob("*.po")):
        with source.open("rb") as messages, source.with_suffix(".mo").open("wb") as compiled:
            write_mo(compiled, read_po(messages))


class CompileMessages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_messages(Path(self.root))
        if version != "editable":
            # A folder called `templates` must not lie loose in site-packages.
            build_data["force_include"]["templates"] = "dms/templates"


if __name__ == "__main__":
    compile_messages(Path(__file__).parents[1])
