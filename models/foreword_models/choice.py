"""Which model serves a document just now, and why no better one does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Status:
    stage: Literal["downloading", "converting", "loading", "ready", "failed"]
    percent: int = 0
    problem: str = ""

    @property
    def is_installing(self) -> bool:
        return self.stage in ("downloading", "converting")


@dataclass(frozen=True)
class Choice:
    name: str | None
    """None if there is no model to be had."""
    status: Status | None = None
    """None until the model has been asked for."""
    remark: str = ""
    """Why a better model is not in use. Trying again may change that."""
    coming: "Choice | None" = None
    """A better model, which takes over once it is installed."""

    @property
    def usable(self) -> bool:
        """The model is loaded, or will be in a moment."""
        return self.status is not None and self.status.stage in ("loading", "ready")


def first_available(
    names: Sequence[str],
    obstacles: Mapping[str, str],
    is_installed: Callable[[str], bool],
    ask_for: Callable[[str], Status | None],
) -> Choice:
    """One model is fetched at a time, and the best that is installed serves meanwhile."""
    remarks, coming = [], None
    for name in names:
        if name in obstacles:
            remarks.append(obstacles[name])
        elif coming is None or is_installed(name):
            status = ask_for(name)
            if status is None or not status.is_installing:
                return Choice(name, status, " ".join(remarks), coming)
            coming = Choice(name, status, " ".join(remarks))
    return coming or Choice(None, None, " ".join(remarks))
