import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.files.base import ContentFile
from PIL import Image

from dms.desk.actions.cards import register_and_assign
from dms.files.actions.attachments import attach_file
from dms.files.pages.pictures import page_picture
from dms.files.pages.words import stored_pages
from dms.jobs.runner import run_queued
from tests.conftest import client_of, require_program
from tests.text import made_files as made

SPACES = {name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("office", "text", "manifest")} | {
    "draw": "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0",
    "svg": "urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0",
    "xlink": "http://www.w3.org/1999/xlink",
}
ODT = "application/vnd.oasis.opendocument.text"


def linking_odt(picture_links, text_links):
    spaces = " ".join(f'xmlns:{name}="{space}"' for name, space in SPACES.items())
    frame = '<draw:frame svg:width="5cm" svg:height="5cm"><draw:image xlink:href="{}"/></draw:frame>'
    section = '<text:section text:name="{0}"><text:section-source xlink:href="{0}"/><text:p/></text:section>'
    body = f"<text:p>Течёт крыша{''.join(map(frame.format, picture_links))}</text:p>"
    body += "".join(map(section.format, text_links))
    entry = '<manifest:file-entry manifest:full-path="{}" manifest:media-type="{}"/>'
    entries = entry.format("/", ODT) + entry.format("content.xml", "text/xml")
    content = f"<office:body><office:text>{body}</office:text></office:body>"
    return made.zipped(
        {
            "mimetype": ODT,
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}>{entries}</manifest:manifest>",
            "content.xml": f"<office:document-content {spaces}>{content}</office:document-content>",
        }
    )


@pytest.fixture
def server():
    class Recorder(BaseHTTPRequestHandler):
        def parse_request(self):
            self.server.asked.append(self.raw_requestline)
            return False

    with HTTPServer(("127.0.0.1", 0), Recorder) as running:
        running.asked = []
        threading.Thread(target=running.serve_forever, args=[0.05], daemon=True).start()
        yield running
        running.shutdown()


def test_libreoffice_lays_out_the_pages_and_follows_no_links(office, server, tmp_path):
    require_program("soffice")
    Image.new("RGB", (50, 50), "red").save(picture := tmp_path / "other.png")
    (text := tmp_path / "other.txt").write_text("Another document")
    site = f"http://127.0.0.1:{server.server_port}"
    data = linking_odt([picture.as_uri(), f"{site}/a.png"], [text.as_uri(), f"{site}/a.txt"])
    document = register_and_assign(office.clerk, {"summary": "Письмо"})
    file = attach_file(office.clerk, document, "a.odt", ContentFile(data))
    clerk, address = client_of(office.clerk), f"/files/{file.pk}/pages/?q=крыши"
    assert "Laying out the pages" in clerk.get(address).text
    run_queued()
    assert re.findall(r'class="(page|hit)"', clerk.get(address).text) == ["page", "hit"]
    assert "Another" not in [word.text for word in next(stored_pages(file.content)).words]
    colours = Image.open(page_picture(file.content, 1, small=True)).getcolors(10**6)
    assert sum(count for count, (red, green, _) in colours if red > green + 150) < 100
    assert server.asked == []
