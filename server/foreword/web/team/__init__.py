"""The Team pages and their API. `web.common.open_team` adds them when there is a team."""

from foreword.web.team import opinions_api, pages, shares_api, terms_api, training_consents

ROUTES = [
    *pages.ROUTES,
    *shares_api.ROUTES,
    *terms_api.ROUTES,
    *opinions_api.ROUTES,
    *training_consents.ROUTES,
]
