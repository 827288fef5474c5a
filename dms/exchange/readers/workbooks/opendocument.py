"""ODS, read as a stream: the libraries for it hold the whole sheet in memory, empty cells included."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from dms.exchange.readers.workbooks.cells import Cell, Protected, Rows, Spans, Worksheet, cell_of, put

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
MANIFEST = "META-INF/manifest.xml"
PLAIN_NUMBER = re.compile(r"(?:-?(?:0|[1-9][\d\s,]*)(?:[.,]\d+)?(?:E[-+]\d+)?|#*)")


def read_ods(path: Path) -> Iterator[Worksheet]:
    with ZipFile(path) as archive:
        if MANIFEST in archive.namelist() and b"encryption-data" in archive.read(MANIFEST):
            raise Protected
        events, hiding_styles = iterparse(archive.open("content.xml"), ("start", "end")), set()
        for event, element in events:
            if (event, element.tag) == ("end", STYLE + "style"):
                if any(one.get(TABLE + "display") == "false" for one in element):
                    hiding_styles.add(element.get(STYLE + "name"))
            elif (event, element.tag) == ("start", TABLE + "table"):
                spans, hidden = Spans(dict), element.get(TABLE + "style-name") in hiding_styles
                yield Worksheet(element.get(TABLE + "name", ""), hidden, _rows(events, spans), spans)


def _rows(events: Iterator[tuple[str, Element]], spans: Spans) -> Rows:
    top = 0
    for event, row in events:
        if (event, row.tag) == ("end", TABLE + "table"):
            return
        if (event, row.tag) != ("end", TABLE + "table-row"):
            continue
        cells, left = list[Cell](), 0
        for element in row:
            cell, width = _cell(element), int(element.get(TABLE + "number-columns-repeated", 1))
            for column in range(left, left + width) if cell else ():
                put(cells, column, cell)
            if (height := int(element.get(TABLE + "number-rows-spanned", 1))) > 1:
                spans[top][left] = top + height - 1
            left += width
        repeats = int(row.get(TABLE + "number-rows-repeated", 1))
        yield from ((top + step, cells.copy()) for step in range(repeats if cells else 0))
        top += repeats
        row.clear()


def _cell(element: Element) -> Cell:
    shown = "\n".join(map(_text, element.findall(TEXT + "p"))) or element.get(OFFICE + "string-value", "")
    if moment := element.get(OFFICE + "date-value"):
        return cell_of(datetime.fromisoformat(moment))
    number, is_float = element.get(OFFICE + "value"), element.get(OFFICE + "value-type") == "float"
    return cell_of(float(number)) if number and is_float and PLAIN_NUMBER.fullmatch(shown) else shown


def _text(element: Element) -> str:
    gaps = {TEXT + "s": " " * int(element.get(TEXT + "c", 1)), TEXT + "tab": "\t", TEXT + "line-break": "\n"}
    return gaps.get(element.tag) or (element.text or "") + "".join(_text(one) + (one.tail or "") for one in element)
