"""The application."""

from typing import Any

from litestar import Litestar
from litestar.datastructures import State
from litestar.plugins.jinja import JinjaTemplateEngine
from litestar.static_files import create_static_files_router
from litestar.template import TemplateConfig

from foreword import languages, limits
from foreword.services import Services
from foreword.web import (
    account,
    backups,
    collection,
    documents_api,
    editor,
    failures,
    habits,
    home,
    jobs_api,
    metrics,
    models,
    people,
    policy,
    preferences_api,
    references,
    saved_queries,
    sign_in,
    sql,
    trained_models,
)
from foreword.web.common import open_team
from foreword_frontend import STATIC, TEMPLATES


def create_app(services: Services) -> Litestar:
    """Serve it only inside a `Guard`."""
    templates = JinjaTemplateEngine(TEMPLATES)
    templates.engine.filters |= {"language": languages.language_name, "dir": languages.direction}
    templates.engine.globals["offered_languages"] = languages.offered
    templates.engine.globals["retires"] = services.lineup.warning
    routes: list[Any] = [create_static_files_router("/static", [STATIC])]
    for module in (
        sign_in,
        account,
        people,
        backups,
        metrics,
        home,
        collection,
        editor,
        models,
        saved_queries,
        sql,
        policy,
        habits,
        documents_api,
        jobs_api,
        preferences_api,
        references,
        trained_models,
    ):
        routes += module.ROUTES
    app = Litestar(
        routes,
        state=State({"services": services}),
        template_config=TemplateConfig(instance=templates),
        exception_handlers={Exception: failures.handle},
        request_max_body_size=limits.REQUEST_BYTES,
        openapi_config=None,
        logging_config=None,
    )
    if services.has_team:
        open_team(app)
    return app
