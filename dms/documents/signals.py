from django.dispatch import Signal

# Sent inside the transaction, with `request` and `document`, when the card form saves a card or a draft.
# A part that put its own inputs into the form's slots reads them from `request` here.
form_saved = Signal()

# Sent inside the transaction before cards move from one directory entry to another. A part that holds such ids
# outside the cards, as a running import does, refuses by raising `Conflict`.
merge_requested = Signal()
