"""Run inside the image: an office is served, takes a scan, reads it and finds it."""

import io
import os
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress

import ldap  # noqa: F401 - its system libraries must be there
import requests
from PIL import Image, ImageDraw, ImageFont


def dyak(*arguments: str) -> str:
    return subprocess.check_output(["dyak", *arguments], text=True, stdin=subprocess.DEVNULL).strip()


def wait_for(look: Callable[[], object]) -> None:
    for _ in range(120):
        with suppress(requests.ConnectionError):
            if look():
                return
        time.sleep(1)
    raise SystemExit("The image does not work: no answer in two minutes")


assert os.getuid() != 0, "Dyak must not run as root"
with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
url, api = f"http://127.0.0.1:{port}", requests.Session()
dyak("adduser", "clerk", "--role", "clerk")
api.headers["Authorization"] = f"Token {dyak('token', 'clerk')}"

page, scan = Image.new("L", (1600, 400), 255), io.BytesIO()
ImageDraw.Draw(page).text((80, 150), "Please repair the bridge", font=ImageFont.load_default(70))
page.save(scan, "PNG")

with subprocess.Popen(["dyak", "serve", "--port", str(port)]) as server:
    try:
        wait_for(lambda: "Вход" in api.get(f"{url}/sign-in/").text)
        card = api.post(f"{url}/api/v1/documents/", json={"summary": "Письмо"}).json()
        api.post(f"{url}/api/v1/documents/{card['id']}/files/", files={"file": ("scan.png", scan.getvalue())})
        wait_for(lambda: api.get(f"{url}/api/v1/documents/", params={"q": "bridge"}).json()["results"])
    finally:
        server.terminate()
print("The image serves pages and REST, and reads a scan.")
