from dms.resolutions.actions.assignments import Item, write_resolution


def give(author, document, *executors, **item):
    """The tasks of a one-item resolution. An executor is a user or a unit."""
    parties = [getattr(one, "party", one) for one in executors]
    return list(write_resolution(author, document, [Item(parties, **item)]).tasks.all())


def state_of(row):
    row.refresh_from_db()
    return row.state


def deadline_of(row):
    row.refresh_from_db()
    return f"{row.due_on:%d.%m}"
