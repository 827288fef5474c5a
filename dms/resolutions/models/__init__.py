from dms.resolutions.models.calendar import CalendarDay, CalendarYear
from dms.resolutions.models.tasks import LONGEST_NOTE, Extension, Report, Resolution, Task
from dms.resolutions.models.terms import Period, Term, TermRule

__all__ = [
    "LONGEST_NOTE",
    "CalendarDay",
    "CalendarYear",
    "Extension",
    "Period",
    "Report",
    "Resolution",
    "Task",
    "Term",
    "TermRule",
]
