"""All routes of coding."""

from litestar import Router

from foreword.web.access import experimenters
from foreword_studies.coding import codebook_api, desk, pages

ROUTES = [
    Router("/", route_handlers=[*pages.ROUTES, *codebook_api.ROUTES], guards=[experimenters]),
    Router(f"{pages.PAGES}/mine", route_handlers=desk.ROUTES, guards=[experimenters]),
    Router("/code/{alias:str}/{key:str}", route_handlers=desk.ROUTES),
]
