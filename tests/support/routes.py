"""Every route that the application has, as its method and path."""

from unittest.mock import Mock

from foreword.web.app import create_app
from foreword.web.late_routes import LateRoutes

ROUTES = sorted(
    (method, route.path)
    for route in LateRoutes(create_app(Mock()), at_once=True).litestar.routes
    for method in route.methods - {"OPTIONS", "HEAD"} or ["SOCKET"]
)
