"""Where fair guidance may put a turn, or a lesson, before a rater's ordinary next one."""

from typing import TYPE_CHECKING

from foreword_studies.rating.rounds.schedule import Pause, Turn

if TYPE_CHECKING:
    from foreword_studies.rating.rounds.panel import Panel


async def supply(panel: "Panel", rater: str) -> Turn | Pause | None:
    """Called with the panel's lock held. None lets the schedule go on."""
    return None
