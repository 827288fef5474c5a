from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.jobs.progress_bar import progress_bar
from dms.jobs.runner import run_now
from dms.people.models import operator
from dms.web.command import OfficeCommand
from rubrics.ontology.actions.exchange import export_ontology, import_ontology
from rubrics.ontology.apps import CLASSIFY, INDEX
from rubrics.ontology.rdf.thesaurus import Syntax

SYNTAXES: dict[str, Syntax] = {".ttl": "turtle", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}


class Command(OfficeCommand):
    help = _("Import or export the ontology, or bring its index up to date.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        reading = actions.add_parser("import", help=_("read SKOS or OWL, in Turtle or RDF/XML"))
        reading.add_argument("file", type=Path)
        writing = actions.add_parser("export", help=_("write Turtle (.ttl) or RDF/XML (.rdf, .xml, .owl)"))
        writing.add_argument("file", type=Path)
        writing.add_argument("--owl", action="store_true", help=_("write OWL instead of SKOS, as a .owl file does"))
        actions.add_parser("index", help=_("index and classify now, without waiting for the worker"))

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "import":
            with options["file"].open("rb") as file:
                self.stdout.write(str(import_ontology(operator(), file, options["file"].name)))
        elif action == "export":
            self.export(options["file"], options["owl"])
        else:
            with progress_bar() as progress:
                indexed = run_now(INDEX, progress)
                run_now(CLASSIFY, progress)
            self.stdout.write(_("Documents indexed: %(count)d.") % {"count": indexed})

    def export(self, file: Path, owl: bool) -> None:
        suffix = file.suffix.lower()
        if suffix not in SYNTAXES:
            raise CommandError(_("The file's name must end in .ttl, .rdf, .xml or .owl."))
        file.write_bytes(export_ontology(operator(), "owl" if owl or suffix == ".owl" else "skos", SYNTAXES[suffix]))
