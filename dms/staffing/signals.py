from django.dispatch import Signal

# Sent inside the transaction, with `actor`, `employee` and `successor`, for parts that hold work of their own.
employee_left = Signal()

# Sent inside the transaction, with `actor` and `employee`.
leaving_undone = Signal()

# Sent inside the transaction, with `actor`, once every row names the entry that stays.
parties_merged = Signal()
