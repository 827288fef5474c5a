"""Work on strangers' files. It is free of Django, so that a confined process can start quickly and do it."""
