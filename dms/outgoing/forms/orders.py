from django import forms
from django.utils.translation import gettext_lazy as _

from dms.outgoing.models import RepeatingItem
from dms.people.models import Party
from dms.resolutions.actions.assignments import MOST_ITEMS
from dms.resolutions.models import LONGEST_NOTE
from dms.web.forms import DayInput, MultiPicker, OrderedChoicesField


class OrderItemForm(forms.Form):
    text = forms.CharField(
        label=_("What to do"), max_length=LONGEST_NOTE, required=False, widget=forms.Textarea({"rows": 2})
    )
    executors = OrderedChoicesField(
        Party.objects.all(), label=_("Executors"), required=False, widget=MultiPicker("executors")
    )
    due_on = forms.DateField(label=_("Due"), required=False, widget=DayInput)
    repeat = forms.ChoiceField(label=_("Repeats"), choices=[("", "—"), *RepeatingItem.Period.choices], required=False)
    until = forms.DateField(label=_("Last day of repeats"), required=False, widget=DayInput)

    def clean(self) -> None:
        """An item from the text may be left alone. One that someone has typed must not be dropped in silence."""
        if not self.errors and not self.cleaned_data["executors"] and self._was_typed():
            self.add_error("executors", _("Choose at least one executor."))

    def _was_typed(self) -> bool:
        return any(self.cleaned_data[name] for name in self.changed_data if name != "executors")


OrderItemFormSet = forms.formset_factory(OrderItemForm, extra=2, max_num=MOST_ITEMS, absolute_max=MOST_ITEMS)
