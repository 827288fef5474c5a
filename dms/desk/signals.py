from django.dispatch import Signal

# Sent inside the transaction, with `actor` and `document`, after a clerk annulled a card.
card_annulled = Signal()
