"""Files of each format, made from scratch."""

import io
import struct
import zipfile
from email.message import EmailMessage

import pytest
import xlwt
from PIL import Image, ImageDraw, ImageFont

from dms.text.files.extraction import extract
from dms.text.files.results import Gap

SECTOR, END, FREE = 512, 0xFFFFFFFE, 0xFFFFFFFF


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def docx(letterhead, body, cell):
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006"
    names = f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{office}"'
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"

    def paragraph(text):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"

    def link(kind, target):
        one = f'<Relationship Id="r1" Type="{office}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{package}/relationships">{one}</Relationships>'

    table = f"<w:tbl><w:tr><w:tc>{paragraph(cell)}</w:tc></w:tr></w:tbl>"
    section = '<w:sectPr><w:headerReference w:type="default" r:id="r1"/></w:sectPr>'
    main = f'<Override PartName="/word/document.xml" ContentType="{word}.document.main+xml"/>'
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{package}/content-types">{main}</Types>',
            "_rels/.rels": link("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": link("header", "header1.xml"),
            "word/header1.xml": f"<w:hdr {names}>{paragraph(letterhead)}</w:hdr>",
            "word/document.xml": f"<w:document {names}><w:body>{paragraph(body)}{table}{section}</w:body></w:document>",
        }
    )


def odt(letterhead, body, cell):
    from odf import opendocument, style, table, text

    document = opendocument.OpenDocumentText()
    parents = {
        letterhead: [document.masterstyles, style.MasterPage(name="Standard", pagelayoutname="A4"), style.Header()],
        body: [document.text],
        cell: [document.text, table.Table(), table.TableRow(), table.TableCell()],
    }
    for words, chain in parents.items():
        for parent, child in zip(chain, [*chain[1:], text.P(text=words)], strict=True):
            parent.addElement(child)
    buffer = io.BytesIO()
    document.write(buffer)
    return buffer.getvalue()


def rtf(letterhead, body, cell):
    letterhead, body, cell = (
        "".join(f"\\'{byte:02x}" for byte in one.encode("cp1251")) for one in (letterhead, body, cell)
    )
    box = rf"{{\shp{{\*\shpinst{{\sp{{\sn fLine}}{{\sv 0}}}}{{\shptxt {letterhead}\par}}}}}}"
    return rf"{{\rtf1\ansi\ansicpg1251{{\header {box}}}{body}\par\trowd {cell}\cell\row}}".encode()


def xlsx(*cells):
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as workbook:
        workbook.add_worksheet()
        for cell in cells:
            workbook.add_worksheet().write(2, 1, cell)
    return buffer.getvalue()


def xls(cell, objects):
    book = xlwt.Workbook()
    book.add_sheet("Лист").write(0, 0, cell)
    return compound({"Workbook": book.get_biff_data(), **objects})


def html(letterhead, body, cell):
    page = f"<html><script>secret()</script><h1>{letterhead}</h1><p><b>{body[0]}</b>{body[1:]}<table><td>{cell}</table>"
    return page.encode("cp1251")


def eml(subject, body, attachments):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(body, charset="koi8-r")
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def compound(tree):
    """An OLE file, whose streams all lie in its mini stream. A dictionary is a storage."""
    entries, small, small_chain = [], bytearray(), []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), END]
        return start

    def padded(data, unit):
        return bytes(data) + bytes(-len(data) % unit)

    def add(name, value):
        entry = {"name": name, "type": 1, "right": FREE, "child": FREE, "start": 0, "size": 0}
        entries.append(entry)
        if isinstance(value, dict):
            holder, link = entry, "child"
            for key in sorted(value, key=lambda one: (len(one), one.upper())):
                holder[link] = len(entries)
                holder, link = add(key, value[key]), "right"
        else:
            entry.update(type=2, start=chain(small_chain, -(-len(value) // 64)), size=len(value))
            small.extend(padded(value, 64))
        return entry

    root, fat = add("Root Entry", tree), [0xFFFFFFFD]
    mini_fat = padded(struct.pack(f"<{len(small_chain)}I", *small_chain), SECTOR)
    mini_start = chain(fat, len(mini_fat) // SECTOR)
    root.update(type=5, start=chain(fat, -(-len(small) // SECTOR)), size=len(small))
    directory = b"".join(
        struct.pack("<64sHBB", one["name"].encode("utf-16-le"), 2 * len(one["name"]) + 2, one["type"], 1)
        + struct.pack("<3I36xIQ", FREE, one["right"], one["child"], one["start"], one["size"])
        for one in entries
    )
    directory_start = chain(fat, -(-len(directory) // SECTOR))
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<8I", 1, directory_start, 0, 4096, mini_start, len(mini_fat) // SECTOR, END, 0)
    header += struct.pack("<109I", 0, *[FREE] * 108)
    table = struct.pack("<128I", *fat, *[FREE] * (128 - len(fat)))
    return header + table + mini_fat + padded(small, SECTOR) + padded(directory, SECTOR)


def doc(*paragraphs, picture=b"", objects=None):
    text, start = "".join(f"{one}\r" for one in paragraphs), 1024
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(text), 0, start, 0)
    head = bytearray(start)
    for offset, value in {0: 0xA5EC, 2: 193, 10: 0x0200, 32: 14, 62: 22, 152: 93}.items():
        struct.pack_into("<H", head, offset, value)
    struct.pack_into("<I", head, 76, len(text))
    struct.pack_into("<II", head, 418, 0, len(pieces))
    streams = {"WordDocument": bytes(head) + text.encode("utf-16-le"), "1Table": pieces}
    # An Office Art record of a PNG: its header, an id and a tag.
    blip = struct.pack("<HHI17x", 0x6E00, 0xF01E, 17 + len(picture)) + picture
    return compound(streams | ({"Data": blip} if picture else {}) | ({"ObjectPool": objects} if objects else {}))


def msg_storage(properties, encoding="utf-16-le", attachments=()):
    """Properties by their ids; a dictionary is an embedded message."""
    kinds = {str: "001F" if encoding == "utf-16-le" else "001E", bytes: "0102", dict: "000D"}
    streams = {
        f"__substg1.0_{tag:04X}{kinds[type(one)]}": one.encode(encoding) if isinstance(one, str) else one
        for tag, one in properties.items()
    }
    for number, attachment in enumerate(attachments):
        streams[f"__attach_version1.0_#{number:08X}"] = msg_storage(attachment, encoding)
    return streams | {"__properties_version1.0": bytes(32)}


def msg(subject, body, name, data, encoding="utf-16-le"):
    return compound(msg_storage({0x37: subject, 0x1000: body}, encoding, [{0x3707: name, 0x3701: data}]))


def stream(data, keys=""):
    return f"<<{keys}/Filter/ASCIIHexDecode/Length {2 * len(data) + 1}>>stream\n{data.hex()}>\nendstream"


def pdf(*lines, pages=1, before="", page="", catalog="", picture=None, extra="null", named=True):
    """With a real text layer, in which the Russian letters are `named` one by one.

    `before` is drawn first, `page` and `catalog` add keys, `picture` fills the page, and `extra` is object 6.
    """
    alphabet = bytes(range(192, 256)).decode("cp1251")
    names = "".join(f"/uni{ord(letter):04X}" for letter in alphabet)
    widths = " ".join(["600"] * 224)
    font = f"/Type/Font/Subtype/Type1/BaseFont/Courier/FirstChar 32/LastChar 255/Widths[{widths}]"
    font += f"/Encoding<</Differences[185/uni2116 192{names}]>>" if named else "/Encoding/WinAnsiEncoding"
    shown = " ".join(f"<{line.encode('cp1251').hex()}> Tj T*" for line in lines)
    drawn, image = f"{before} BT /F 12 Tf 16 TL 60 300 Td {shown} ET", "null"
    if picture:
        width, height = Image.open(io.BytesIO(picture)).size
        keys = f"/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"
        image = stream(Image.open(io.BytesIO(picture)).tobytes(), keys)
        drawn = f"q 595 0 0 {595 * height // width} 0 400 cm /P Do Q {drawn}"
    resources = f"/Font<</F<<{font}>>>>/XObject<</P 5 0 R>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Count {pages}/Kids[{'3 0 R ' * pages}]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 595]/Resources<<{resources}>>/Contents 4 0 R{page}>>",
        stream(drawn.encode()),
        image,
        extra,
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def page_of(text):
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 44)
    except OSError:
        pytest.skip("The DejaVu fonts are not installed")
    page = Image.new("L", (1700, 560), "white")
    ImageDraw.Draw(page).multiline_text((80, 160), text, font=font, spacing=24)
    return page


def saved(picture, kind, **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def scan(text, kind):
    return saved(page_of(text), kind)


def signature(content):
    """CMS signed data, with no signer. Without `content` it is a detached signature."""
    from asn1crypto.cms import ContentInfo

    inner = {"content_type": "data", "content": content}
    signed = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return ContentInfo({"content_type": "signed_data", "content": signed}).dump()


def with_member(package, name, data):
    archive = zipfile.ZipFile(io.BytesIO(package))
    return zipped({one: archive.read(one) for one in archive.namelist()} | {name: data})


def read(data, name=""):
    """A file's text, and its gaps as (name, problem)."""
    found = list(extract(data, f"file{name}"))
    text = "\n".join(one for one in found if isinstance(one, str) and one)
    return text, [(one.name, one.problem) for one in found if isinstance(one, Gap)]


def winmail(body, name, data):
    """TNEF, with the body and the attachment's name in Windows-1251."""

    def attribute(level, code, value):
        return struct.pack("<BII", level, code, len(value)) + value + struct.pack("<H", sum(value) % 65536)

    of_message = {0x89006: struct.pack("<I", 0x10000), 0x69007: struct.pack("<II", 1251, 0)}
    of_message[0x2800C] = f"{body}\0".encode("cp1251")
    of_file = {0x69002: bytes(14), 0x18010: f"{name}\0".encode("cp1251"), 0x6800F: data}
    parts = [attribute(level, *one) for level, some in ((1, of_message), (2, of_file)) for one in some.items()]
    return struct.pack("<IH", 0x223E9F78, 1) + b"".join(parts)
