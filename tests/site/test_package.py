"""What a user gets from the wheel, outside the checkout."""

import subprocess
import sys
from zipfile import ZipFile

import requests

from tests.installation import ROOT, Installation


def test_the_wheel_serves_with_templates_styles_and_translations(tmp_path, request):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    ZipFile(wheel).extractall(tmp_path / "site")
    office = Installation(tmp_path / "office", [sys.executable, "-m", "dms.site"], PYTHONPATH=str(tmp_path / "site"))
    request.addfinalizer(office.stop)
    assert str(tmp_path) in office.run("shell", "-v0", "-c", "import dms; print(dms.__file__)")

    url = office.serve().url
    assert "<h1>Вход</h1>" in requests.get(url).text
    for asset in ("web/site.css", "django_htmx/htmx-2.min.js", "django_tomselect/js/django-tomselect.min.js"):
        assert requests.get(f"{url}/static/{asset}").ok
