from django.dispatch import Signal

# Sent inside a change once a backup is loaded, for parts whose queued work may have been done since it was made.
office_restored = Signal()
