"""Where fair guidance may put a turn, or a lesson, before a rater's ordinary next one."""

from typing import TYPE_CHECKING

from foreword_studies.rating.fairness.course import Course, begin
from foreword_studies.rating.rounds.schedule import Pause, Turn

if TYPE_CHECKING:
    from foreword_studies.rating.rounds.panel import Panel


async def supply(panel: "Panel", rater: str) -> Turn | Pause | None:
    """Called with the panel's lock held. None lets the schedule go on."""
    if not panel.scheme.labels or panel.raters[rater].status not in ("rating", "finished"):
        return None
    course = await Course.of(panel, rater)
    due = (course if course.texts else await begin(panel, rater)).next()
    if isinstance(due, str):
        return "lesson"
    return Turn(due.item, due.purpose, shown_label=due.label) if due else None
