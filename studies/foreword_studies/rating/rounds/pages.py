"""The experimenter's pages for rounds."""

from litestar import get
from litestar.params import FromPath
from litestar.response import Template

from foreword.web.common import Asking, page
from foreword_studies.rating.rounds.finding import own_round
from foreword_studies.store import rounds
from foreword_studies.web.common import own_study

ROUNDS = "/studies/{study_id:str}/rounds"
ROUND = f"{ROUNDS}/{{round_id:str}}"


@get(ROUNDS)
async def list_all(request: Asking, study_id: FromPath[str]) -> Template:
    fieldwork = await own_study(request, study_id)
    listed = await fieldwork.services.writer.read(rounds.listed)
    return page(request, "studies/rating/rounds.html", fieldwork=fieldwork, listed=listed)


@get(ROUND)
async def show(request: Asking, study_id: FromPath[str], round_id: FromPath[str]) -> Template:
    panel = await own_round(request, study_id, round_id)
    return page(request, "studies/rating/round.html", fieldwork=panel.fieldwork, panel=panel)


ROUTES = [list_all, show]
