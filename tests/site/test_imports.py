import subprocess
import sys

from tests.installation import ROOT

STARTUP = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
from django.template import engines
from django.urls import get_resolver
engines.all(), get_resolver().url_patterns
print(*sys.modules)
"""


def test_a_process_starts_without_the_libraries_that_few_requests_need():
    loaded = subprocess.check_output([sys.executable, "-c", STARTUP], cwd=ROOT, text=True).split()
    assert "dms.outgoing.views.letterheads" in loaded
    assert not {"docx", "lxml", "openpyxl", "pypdfium2", "sklearn"}.intersection(loaded)
