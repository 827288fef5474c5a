import ast
import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.utils import translation

import recommender
from recommender.evaluation.wording import REASONS


def evaluate(*arguments):
    out, errors = StringIO(), StringIO()
    call_command("evaluate", *arguments, stdout=out, stderr=errors)
    return out.getvalue(), errors.getvalue()


def test_scores_dyak_beside_the_baselines_on_ordinary_documents_only(journal):
    journal(100)
    journal(30, access="confidential")
    out, errors = evaluate("--json", "--steps=1")
    rows = {(row["task"], row["method"]): row for row in json.loads(out)}
    assert {method for _, method in rows} == {"dyak", "most-frequent", "median"}
    assert (rows["executor1", "dyak"]["top1"], rows["executor1", "dyak"]["asked"]) == (1, 20)
    assert rows["executor1", "most-frequent"]["top1"] == 7 / 20
    assert "dyak (executor1): First: 100.0%" in errors
    assert "Skipped addressee (executor1): no document has an addressee." in errors


def test_all_methods_for_one_task(journal):
    journal()
    rows = json.loads(evaluate("--all-methods", "--task=kind", "--steps=1", "--json")[0])
    assert {row["task"] for row in rows} == {"kind"}
    assert {row["method"] for row in rows} >= {"dyak", "naive-bayes", "knn", "decision-tree", "svm-raw", "ensemble"}


def test_a_table_in_russian(journal):
    journal()
    with translation.override("ru"):
        out, errors = evaluate("--method=svm", "--method=addressee", "--task=executor1", "--steps=1")
    title, header, row = out.splitlines()
    assert title == "Исполнитель, уровень 1"
    assert row.split()[:3] == ["svm", "12", "100,0%"]
    assert len(header) == len(row)
    assert "ни у одного документа нет адресата" in errors


def test_the_thesis_view(journal):
    journal()
    out, _ = evaluate("--bands", "--method=thesis-forest-embedded")
    assert out.splitlines()[2].split()[:4] == ["thesis-forest-embedded", "10–99", "15", "100.0%"]
    assert "kind/" in out


@pytest.mark.parametrize("view", ["--all-methods", "--bands"])
def test_an_empty_office(db, view):
    out, errors = evaluate(view, "--json")
    assert json.loads(out) == []
    assert "Skipped every method" in errors


@pytest.mark.parametrize("arguments", [["--steps=0"], ["--method=oracle"], ["--bands", "--method=svm"]])
def test_bad_options_are_refused(arguments):
    with pytest.raises(CommandError, match=arguments[0].split("=")[0]):
        evaluate(*arguments)


def test_every_reason_for_skipping_is_in_the_catalogue():
    given = {
        node.args[0].value
        for part in ("evaluation", "published")
        for path in (Path(recommender.__file__).parent / part).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "NotApplicable"
    }
    assert given
    assert given <= set(REASONS)
