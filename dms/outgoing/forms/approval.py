from django import forms
from django.utils.translation import gettext_lazy as _

from dms.outgoing.models import Decision
from dms.people.models import Party
from dms.web.forms import Picker


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=Decision, widget=forms.HiddenInput)
    comment = forms.CharField(label=_("Remarks"), required=False, widget=forms.Textarea({"rows": 2}))
    revision = forms.IntegerField(widget=forms.HiddenInput)


class SignedCopyForm(forms.Form):
    file = forms.FileField(label=_("Scan or signature file"), help_text=_("A PDF or a photo; or .sig, .sgn, .p7s."))
    signer = forms.ModelChoiceField(
        Party.objects.all(), label=_("Who signed"), required=False, widget=Picker("employees")
    )
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
