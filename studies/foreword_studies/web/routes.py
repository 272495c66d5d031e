"""All routes of the studies."""

from litestar import Router

from foreword.web.access import experimenters
from foreword_studies.coding import routes as coding
from foreword_studies.design import routes as design
from foreword_studies.exporting import routes as exporting
from foreword_studies.importers import routes as importers
from foreword_studies.rating.fairness import routes as fairness
from foreword_studies.rating.importance import routes as importance
from foreword_studies.rating.judging import routes as judging
from foreword_studies.rating.results import routes as results
from foreword_studies.rating.rounds import routes as rounds
from foreword_studies.rating.viewpoints import routes as viewpoints
from foreword_studies.replay import routes as replay
from foreword_studies.reporting import routes as reporting
from foreword_studies.reporting.checklist import routes as checklist
from foreword_studies.simulation import routes as simulation
from foreword_studies.speech import routes as speech
from foreword_studies.statistics.power import routes as power
from foreword_studies.watching import routes as watching
from foreword_studies.web import joining, overview, studies_api, taking_part

ROUTES = [
    *joining.ROUTES,
    *taking_part.ROUTES,
    Router("/", route_handlers=[*overview.ROUTES, *studies_api.ROUTES], guards=[experimenters]),
    *checklist.ROUTES,
    *coding.ROUTES,
    *design.ROUTES,
    *exporting.ROUTES,
    *fairness.ROUTES,
    *importance.ROUTES,
    *importers.ROUTES,
    *judging.ROUTES,
    *power.ROUTES,
    *replay.ROUTES,
    *reporting.ROUTES,
    *results.ROUTES,
    *rounds.ROUTES,
    *simulation.ROUTES,
    *speech.ROUTES,
    *viewpoints.ROUTES,
    *watching.ROUTES,
]
