from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dms.documents.visibility import known_correspondents
from dms.people.models import Correspondent, User
from dms.web.forms import Picker


class CorrespondentForm(forms.ModelForm[Correspondent]):
    class Meta:
        model = Correspondent
        fields = ["name", "is_citizen", "address", "email", "phone", "inn"]


class MergeForm(forms.Form):
    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.fields["into"] = forms.ModelChoiceField(
            known_correspondents(user), label=_("Merge into"), widget=Picker("correspondents")
        )
