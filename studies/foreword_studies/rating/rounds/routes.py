"""The experimenter's routes for rounds. Those for raters are in `judging`."""

from litestar import Router

from foreword.web.access import experimenters
from foreword_studies.rating.rounds import api, pages

ROUTES = [Router("/", route_handlers=[*api.ROUTES, *pages.ROUTES], guards=[experimenters])]
