"""What the mailbox and the folder share: their place, and their account of what went wrong."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DatabaseError
from django.utils import timezone

from dms.db.transaction import change
from dms.inbox.models import Source, SourceState
from dms.text.names import one_line

logger = logging.getLogger(__name__)

LONGEST_ERROR = 300


def has_folder() -> bool:
    return settings.INBOX_FOLDER is not None


def has_mailbox() -> bool:
    return bool(settings.IMAP_SERVER.host)


def source_states() -> list[SourceState]:
    """Of the sources that are set up, whether or not they have been looked into yet."""
    sources = [source for source, is_on in ((Source.MAILBOX, has_mailbox), (Source.FOLDER, has_folder)) if is_on()]
    stored = SourceState.objects.in_bulk(sources)
    return [stored.get(source) or SourceState(source=source) for source in sources]


def cause_of(failure: Exception) -> str:
    if isinstance(failure, ValidationError):
        return " ".join(failure.messages)
    cause = (isinstance(failure, OSError) and failure.strerror) or str(failure) or type(failure).__name__
    return one_line(cause)[:LONGEST_ERROR]


@change()
def save_state(state: SourceState) -> None:
    state.save()


@contextmanager
def looking_into(source: Source) -> Iterator[SourceState]:
    """A source that fails is no failed job, or an outage would bury all other failures on the status page."""
    state = SourceState.objects.filter(source=source).first() or SourceState(source=source)
    earlier_error, state.error = state.error, ""
    try:
        yield state
    except DatabaseError:
        raise
    except Exception as failure:
        state.error = cause_of(failure)
        if state.error != earlier_error:
            logger.warning("The inbox cannot read its %s: %s", source.value, type(failure).__name__)
    state.checked_at = timezone.now()
    save_state(state)
