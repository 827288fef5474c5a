import re
import subprocess
import sys
from pathlib import Path

from dms.desk.actions.cards import register_and_assign
from dms.desk.history import history_of
from dms.documents.actions.refiling import refile_documents
from dms.documents.models import Rubric

ROOT = Path(__file__).parents[2]
LABELS_OF_A_WEB_PROCESS = (
    "from django.urls import reverse; reverse('home');"
    "from dms.history.actions import ACTION_LABELS; print(*ACTION_LABELS)"
)


def test_a_web_process_has_words_for_every_change_to_a_card(tmp_path, monkeypatch):
    """A kind of change that only a background job imports would have no label."""
    sources = [path.read_text() for part in ("dms", "recommender", "rubrics") for path in (ROOT / part).rglob("*.py")]
    declared = set(
        re.findall(r'Action\(\s*"((?:document|file|task|term|extension|resolution|staffing)\.\w+)"', "".join(sources))
    )
    monkeypatch.setenv("DYAK_HOME", str(tmp_path))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "dms.site.settings")
    script = f"import django; django.setup(); {LABELS_OF_A_WEB_PROCESS}"
    known = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert "file.read" in declared
    assert declared <= set(known.stdout.split())


def test_history_says_which_rubric_a_card_was_moved_to(office):
    old, new = (Rubric.objects.create(name=name) for name in ("Дороги", "Тротуары"))
    document = register_and_assign(office.clerk, {"summary": "Яма", "rubrics": [old]})
    refile_documents(office.admin, {document.pk: [(new.pk, "")]})
    assert next(history_of(office.clerk, document)).changes == [("Rubrics", "Дороги", "Тротуары")]
