from django.dispatch import Signal

# Sent inside the transaction, with `request` and `document`, when the card form saves a card or a draft.
# A part that put its own inputs into the form's slots reads them from `request` here.
form_saved = Signal()
