"""Reading a journal file."""

import csv
from collections.abc import Iterator
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.documents.models.cards import LONGEST_TEXT
from dms.exchange.rows import Row, read_row
from dms.web.spreadsheets import unguarded

csv.field_size_limit(LONGEST_TEXT)


def read_journal(path: Path) -> Iterator[Row]:
    """The file's rows in order. It refuses the first one that it cannot read."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = csv.reader(file)
        try:
            header = next(lines, [])
            for number, cells in enumerate(lines, start=2):
                place = _("Row %(row)d") % {"row": number}
                if cells:
                    yield read_row(dict(zip(header, map(unguarded, cells), strict=True)), place)
        except ValidationError as error:
            raise ValidationError([f"{place}: {message}" for message in error.messages]) from None
        except (ValueError, csv.Error) as error:
            raise ValidationError(_("The file is not a CSV table in UTF-8: %(cause)s") % {"cause": error}) from None
