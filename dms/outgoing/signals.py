from django.dispatch import Signal

# Sent inside the transaction, with `actor`, `letter` and `recipients` (correspondents), before any of these copies
# goes. A part refuses by raising.
letter_dispatching = Signal()

# Sent inside the transaction, with `actor` and `letter`, once for a letter: when its last copy has gone, and before
# it completes what it answers. For an e-mail that is in a job, and `actor` is the clerk who queued it.
letter_dispatched = Signal()

# Sent inside the transaction, with `request` and `letter`, before a page dispatches it. A part that put its own
# inputs for `letters` into the slot "dispatch.form" reads them from `request` here, and refuses by raising.
dispatch_form_saved = Signal()
