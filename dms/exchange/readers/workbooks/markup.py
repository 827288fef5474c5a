"""What other systems call an Excel file: a web page with a table, or Excel 2003's XML."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from dms.exchange.readers.workbooks.cells import Cell, Rows, Spans, Worksheet, cell_of, put

SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
# As in browsers.
WIDEST_SPAN = 1000


def read_markup(path: Path, encoding: str) -> Iterator[Worksheet]:
    with path.open(encoding=encoding) as file:
        start = file.read(4096)
        if SS.strip("{}") in start and "<html" not in start.lower():
            file.seek(0)
            # Templates often leave a blank line before the declaration, which XML does not allow.
            file.read(start.index("<"))
            yield from _spreadsheet_ml(iterparse(file, ("start", "end")))
        else:
            yield from _html_tables(start + file.read())


def _spreadsheet_ml(events: Iterator[tuple[str, Element]]) -> Iterator[Worksheet]:
    formats: dict[Any, str] = {}
    for event, element in events:
        if (event, element.tag) == ("end", SS + "Style"):
            formats |= {element.get(SS + "ID"): one.get(SS + "Format", "") for one in element.iter(SS + "NumberFormat")}
        elif (event, element.tag) == ("start", SS + "Worksheet"):
            spans = Spans(dict)
            yield Worksheet(element.get(SS + "Name", ""), False, _xml_rows(events, formats, spans), spans)


def _xml_rows(events: Iterator[tuple[str, Element]], formats: dict[Any, str], spans: Spans) -> Rows:
    top = 0
    for event, row in events:
        if (event, row.tag) == ("end", SS + "Worksheet"):
            return
        if (event, row.tag) != ("end", SS + "Row"):
            continue
        top, left, cells = int(row.get(SS + "Index", top + 1)) - 1, 0, list[Cell]()
        for element in row.findall(SS + "Cell"):
            left = int(element.get(SS + "Index", left + 1)) - 1
            if (data := element.find(SS + "Data")) is not None and (text := "".join(data.itertext())):
                readers: dict[Any, Any] = {"Number": float, "DateTime": datetime.fromisoformat}
                value = readers.get(data.get(SS + "Type"), str)(text)
                put(cells, left, cell_of(value, formats.get(element.get(SS + "StyleID"), "")))
            if below := int(element.get(SS + "MergeDown", 0)):
                spans[top][left] = top + below
            left += 1 + int(element.get(SS + "MergeAcross", 0))
        yield top, cells
        top += 1 + int(row.get(SS + "Span", 0))
        row.clear()


def _html_tables(text: str) -> Iterator[Worksheet]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(" ".join(text.split()))
    page.strip_tags(["script", "style"])
    for element in page.css("br, p, div, li"):
        element.insert_after("\n")
    tables = [(table, _own_rows(table)) for table in page.css("table")]
    # A table that holds a longer one only lays out the page.
    tables = [(table, rows) for table, rows in tables if len(table.css("tr")) < 2 * len(rows)]
    for number, (table, rows) in enumerate(tables, start=1):
        spans, caption = Spans(dict), table.css_first("caption")
        name = caption.text().strip() if caption else ""
        yield Worksheet(name or str(number), False, _html_rows(rows, spans), spans)


def _own_rows(table: Any) -> list[Any]:
    return [row for section in table.iter() for row in section.iter() if row.tag == "tr"]


def _html_rows(rows: list[Any], spans: Spans) -> Rows:
    def span(element: Any, name: str) -> int:
        typed = (element.attributes.get(name) or "").strip()
        return max(int(typed), 1) if typed.isdecimal() else 1

    covered_until: dict[int, int] = {}
    for top, row in enumerate(rows):
        left, cells = 0, list[Cell]()
        for element in (one for one in row.iter() if one.tag in ("td", "th")):
            while covered_until.get(left, -1) >= top:
                left += 1
            put(cells, left, "\n".join(filter(None, map(str.strip, element.text().split("\n")))))
            width, bottom = min(span(element, "colspan"), WIDEST_SPAN), top + span(element, "rowspan") - 1
            if bottom > top:
                spans[top][left] = bottom
                covered_until |= dict.fromkeys(range(left, left + width), bottom)
            left += width
        yield top, cells
