"""Who is at a rater's address, and the pages that they are shown."""

from typing import Any, NamedTuple

from litestar.response import Template

from foreword.errors import NotFoundError
from foreword_studies.rating.rounds.finding import by_secret
from foreword_studies.rating.rounds.panel import Panel
from foreword_studies.rating.rounds.roll import NO_RATER
from foreword_studies.web.common import Connection, guest_page

ADDRESS = "/rate/{alias:str}/{secret:str}"
TRIALS = {
    "previewing": "Preview: nothing is stored",
    "setting_known": "Your answers become known answers",
    "setting_test": "Your answers make the test",
}


class Visit(NamedTuple):
    panel: Panel
    rater: str

    @property
    def link(self) -> str:
        return self.panel.link_of(self.rater)

    def context(self) -> dict[str, Any]:
        """`drawer` names their unsent answer in the browser, where their key must not stay."""
        drawer = self.panel.fieldwork.services.keys.sign("drawer", self.link)[:16]
        trial = TRIALS.get(self.panel.rater(self.rater).status)
        return {"panel": self.panel, "link": self.link, "drawer": drawer, "trial": trial}

    def page(self, name: str, **context: Any) -> Template:
        return rater_page(name, **self.context(), **context)


async def visit(connection: Connection, alias: str, secret: str) -> Visit:
    """For a personal address only."""
    panel, rater = await by_secret(connection, alias, secret)
    if rater is None:
        raise NotFoundError(NO_RATER)
    return Visit(panel, rater)


def rater_page(name: str, status_code: int = 200, /, **context: Any) -> Template:
    return guest_page(f"rating/rater/{name}", status_code, **context)
