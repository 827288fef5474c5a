import ast

from django.utils import translation

from tests.installation import ROOT


def messages_in_f_strings():
    for path in (path for package in ("dms", "recommender", "rubrics") for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.FormattedValue(ast.Call(ast.Name("_" | "gettext"), [ast.Constant(message)])):
                    yield message


def test_a_message_inside_an_f_string_is_translated_though_xgettext_passes_over_it():
    with translation.override("ru"):
        assert [one for one in messages_in_f_strings() if translation.gettext(one) == one] == []
