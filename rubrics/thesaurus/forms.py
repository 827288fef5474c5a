from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Rubric
from dms.people.models import Party
from dms.people.named import LONGEST_NAME
from dms.web.forms import Picker

LONGEST_KEYWORDS = 2000


def responsible_field(**options: Any) -> forms.ModelChoiceField[Party]:
    return forms.ModelChoiceField(
        Party.objects.all(), label=_("Responsible unit"), required=False, widget=Picker("executors"), **options
    )


class WordForm(forms.Form):
    word = forms.CharField(label=_("Word"), max_length=100)
    weight = forms.FloatField(label=_("Weight"), min_value=0, max_value=1, help_text=_("From 0 to 1; 0 bans the word."))


class NewRubricForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)
    keywords = forms.CharField(
        label=_("Key words"),
        max_length=LONGEST_KEYWORDS,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Documents with these words will be shown as belonging to the rubric."),
    )
    parent = forms.ModelChoiceField(
        Rubric.objects.filter(retired=False), label=_("Part of rubric"), required=False, widget=Picker("rubrics")
    )
    responsible = responsible_field()
