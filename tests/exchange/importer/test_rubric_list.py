import pytest
from django.core.exceptions import ValidationError

from dms.documents.models import Rubric
from dms.documents.models.directories import MOST_RUBRIC_LEVELS
from dms.people.actions.directories import save_entry
from dms.people.models import operator


def test_a_rubric_list(bring):
    rows = "Код;Наименование;Ключевые слова\n01.02;Прочее;\n01;Дороги;яма, асфальт\n02;Жильё;\n02.02;Прочее;\n"
    assert bring(rows, rubric_list=True).added == 4
    assert set(Rubric.objects.values_list("code", "parent__code")) == {
        ("01", None), ("02", None), ("01.02", "01"), ("02.02", "02")
    }  # fmt: skip
    assert Rubric.objects.get(code="01").keywords == "яма, асфальт"
    assert bring(rows, rubric_list=True).unchanged == 4
    assert len(bring("name,parent\nА,Б\nБ,А\nВ,Прочее\nГ,\n", rubric_list=True).problems) == 3
    assert Rubric.objects.count() == 4


def test_no_path_makes_a_deeper_tree_than_a_list_may_have(bring):
    chain = "name,parent\nr1,\n" + "".join(f"r{level + 1},r{level}\n" for level in range(1, MOST_RUBRIC_LEVELS))
    assert bring(chain, rubric_list=True).added == MOST_RUBRIC_LEVELS
    top, deepest = Rubric.objects.get(name="r1"), Rubric.objects.get(name=f"r{MOST_RUBRIC_LEVELS}")
    top.parent = Rubric.objects.create(name="Above")
    for too_deep in (Rubric(name="Below", parent=deepest), top):
        with pytest.raises(ValidationError, match="20 levels"):
            save_entry(operator(), too_deep)
    assert "20 levels" in bring(f"name,parent\nBelow,{deepest}\n", rubric_list=True).problems[0]
