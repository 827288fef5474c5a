from django.dispatch import Signal

# Sent inside the transaction, with `request` and `document`, when the card form saves a card or a draft.
# A part that put its own inputs into the form's slots reads them from `request` here.
form_saved = Signal()

# Sent inside the transaction before cards move from one directory entry to another. A part that holds such ids
# outside the cards, as a running import does, refuses by raising `Conflict`.
merge_requested = Signal()

# Sent inside the transaction, with `before` and `after` ({document id: [(rubric id, result)]}), when a change to the
# rubric list has moved documents. A part refuses by raising.
documents_refiled = Signal()

# Sent inside the transaction, with `actor` and `draft`: after a draft, its files or its links were changed, and
# before a link or the draft itself is deleted.
draft_changed = Signal()

# Sent inside the transaction, with `actor` and `draft`, as a draft gets its number. A part refuses by raising.
draft_registering = Signal()

# Sent inside the transaction, with `former` and `successor`, for parts whose rows follow a card to another journal.
card_reregistered = Signal()

# Sent inside the transaction, with `actor` and `document`, when a person closes a case by hand.
card_closed = Signal()

# Sent inside the transaction, with `actor` and `document`, when a correction says whom a complaint is about.
subject_changed = Signal()

# Sent with `document` and `card` before they are saved, for fields that a higher part checks. It refuses by raising.
card_validating = Signal()
