from django.dispatch import Signal

# Sent inside the transaction, with `task`, before it is decided whether that completes its document.
report_accepted = Signal()
