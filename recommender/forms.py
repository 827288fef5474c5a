from typing import Any

from django import forms

from recommender.methods import method_title
from recommender.models import TASK_NAMES
from recommender.selectors import chosen_methods, methods_for


class MethodsForm(forms.Form):
    def __init__(self, data: Any = None) -> None:
        super().__init__(data, initial=chosen_methods())
        for task, label in TASK_NAMES.items():
            choices = [(name, method_title(name)) for name in methods_for(task)]
            self.fields[task] = forms.ChoiceField(label=label, choices=choices)
