"""The letterheads that come with Dyak, laid out by ГОСТ Р 7.0.97. An admin downloads one as a start for their own."""

from functools import cache
from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from dms.outgoing.letterheads.placeholders import saved


def blank_file(width: int, height: int, margins: tuple[int, int, int, int]) -> WordDocument:
    """In millimetres; the margins are left, right, top and bottom."""
    file = docx.Document()
    file.core_properties.author = file.core_properties.comments = ""
    page = file.sections[0]
    page.page_width, page.page_height = Mm(width), Mm(height)
    page.left_margin, page.right_margin, page.top_margin, page.bottom_margin = map(Mm, margins)
    style = file.styles["Normal"]
    style.font.name, style.font.size = "Times New Roman", Pt(13)
    style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(0), 1
    style.element.rPr.append(OxmlElement("w:lang", {qn("w:val"): "ru-RU"}))
    return file


def add_line(
    place: Any, text: str, size: int = 13, *, align: Align = Align.LEFT, above: int = 0, bold: bool = False
) -> Any:
    """Returns the paragraph's format. `size` and `above` are in points."""
    paragraph = place.add_paragraph()
    run = paragraph.add_run(text)
    run.font.size, run.bold = Pt(size), bold
    paragraph.alignment, paragraph.paragraph_format.space_before = align, Pt(above)
    return paragraph.paragraph_format


def _cells(file: WordDocument, *widths: int) -> Any:
    table = file.add_table(1, len(widths))
    table.autofit = False
    for column, cell, width in zip(table.columns, table.rows[0].cells, widths, strict=True):
        column.width = cell.width = Mm(width)
    return table.rows[0].cells


@cache
def standard_letterhead(genre: str) -> bytes:
    file = blank_file(210, 297, (30, 10, 20, 20))
    if genre in ("letter", "memo"):
        _corner_head(file, genre)
    else:
        _centred_head(file)
    add_line(file, "")
    text = add_line(file, "{{text}}", align=Align.JUSTIFY)
    text.first_line_indent, text.line_spacing = Mm(12.5), 1.15
    add_line(file, "{{attachments}}", above=6)
    add_line(file, "", above=20).keep_with_next = True
    position, name = _cells(file, 105, 65)
    add_line(position, "{{signer_position}}")
    add_line(name, "{{signer_name}}", align=Align.RIGHT)
    name.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
    add_line(file, "", above=24)
    add_line(file, "{{author}}", 10)
    _number_pages(file)
    # A new cell comes with an empty paragraph.
    for cell in (cell for table in file.tables for cell in table.rows[0].cells):
        if len(cell.paragraphs) > 1:
            cell._tc.remove(cell.paragraphs[0]._p)
    return saved(file)


def _office_name(place: Any, size: int) -> None:
    add_line(place, "{{parent_body}}", size - 2, align=Align.CENTER)
    add_line(place, "{{office_name}}", size, align=Align.CENTER, above=3, bold=True)
    add_line(place, "{{office_short_name}}", size - 1, align=Align.CENTER)


def _corner_head(file: WordDocument, genre: str) -> None:
    left, _gap, right = _cells(file, 80, 15, 75)
    _office_name(left, 12)
    if genre == "letter":
        for above, name in ((6, "office_address"), (0, "office_contacts"), (0, "office_codes")):
            add_line(left, "{{" + name + "}}", 10, align=Align.CENTER, above=above)
    else:
        add_line(left, "{{kind}}", align=Align.CENTER, above=10, bold=True)
    add_line(left, "{{date}} № {{number}}", 12, align=Align.CENTER, above=10)
    add_line(left, "{{in_reply_to}}", 12, align=Align.CENTER, above=4)
    add_line(right, "{{marks}}", 12, align=Align.RIGHT).space_after = Pt(10)
    add_line(right, "{{recipients}}")
    add_line(file, "{{heading}}", 12, above=18).right_indent = Mm(85)


def _centred_head(file: WordDocument) -> None:
    add_line(file, "{{marks}}", 12, align=Align.RIGHT)
    _office_name(file, 14)
    add_line(file, "{{kind}}", 16, align=Align.CENTER, above=14, bold=True).space_after = Pt(14)
    day, number = _cells(file, 85, 85)
    add_line(day, "{{date}}")
    add_line(number, "№ {{number}}", align=Align.RIGHT)
    add_line(file, "{{place}}", 12, align=Align.CENTER, above=4)
    add_line(file, "{{heading}}", align=Align.CENTER, above=18, bold=True)


def _number_pages(file: WordDocument) -> None:
    """From the second page, in the middle of the top margin."""
    page = file.sections[0]
    page.different_first_page_header_footer, page.header_distance = True, Mm(10)
    line = page.header.paragraphs[0]
    line.alignment = Align.CENTER
    line._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
