"""When the two jobs are due. The scheduler asks often, so these are cheap and import nothing heavy."""

from datetime import timedelta

from django.utils import timezone

from dms.documents.visibility import learnable
from dms.history.selectors import latest_cursor
from dms.jobs.queue import is_night
from rubrics.models import Bookmark, Review, Suggestion

# An archive that has grown by this share, as after an import, is not left until the night.
GROWTH = 0.25
FEWEST_NEW = 20


def review_is_due() -> bool:
    review = Review.latest()
    if review is None:
        return learnable().exists()
    age = timezone.now() - review.at
    # A computer that is switched off at night gets its review in the day.
    if age > timedelta(hours=12 if is_night() else 30):
        return True
    postponed = Suggestion.objects.filter(state=Suggestion.State.POSTPONED, postponed_until__lte=timezone.localdate())
    grown = learnable().filter(pk__gt=review.last_document).count() > max(review.documents * GROWTH, FEWEST_NEW)
    return grown or review.knows_too_much or postponed.exists()


def reading_is_due() -> bool:
    return Review.objects.exists() and not Bookmark.objects.filter(finished=True, cursor=latest_cursor()).exists()
