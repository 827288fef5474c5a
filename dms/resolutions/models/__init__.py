from dms.resolutions.models.calendar import CalendarDay, CalendarYear
from dms.resolutions.models.drafts import DraftAppointee, DraftResolution
from dms.resolutions.models.tasks import LONGEST_NOTE, MOST_TASK_LEVELS, MOST_TASKS, Extension, Report, Resolution, Task
from dms.resolutions.models.terms import Period, Term, TermRule

__all__ = [
    "LONGEST_NOTE",
    "MOST_TASKS",
    "MOST_TASK_LEVELS",
    "CalendarDay",
    "CalendarYear",
    "DraftAppointee",
    "DraftResolution",
    "Extension",
    "Period",
    "Report",
    "Resolution",
    "Task",
    "Term",
    "TermRule",
]
