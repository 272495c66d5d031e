"""The SQL page and /api/sql."""

import time
from typing import Annotated, Any

import msgspec
from litestar import Response, get, post
from litestar.params import FromQuery
from litestar.response import Stream, Template

from foreword import limits
from foreword.cookbook import FOR_ANY_LOG, recipes
from foreword.errors import BadInputError
from foreword.spreadsheets import cell_text
from foreword.store.query_process import Format
from foreword.web.common import Asking, form_body, json_body, page, services_of
from foreword.web.sql_schema import catalogue, with_code

TABLE_ROWS = 500
CHART_ROWS = 5000
PAGE_BYTES = 8 * 2**20
MEDIA_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "parquet": "application/vnd.apache.parquet",
}


class Query(msgspec.Struct, forbid_unknown_fields=True):
    query: str = ""
    study: str | None = None
    max_rows: Annotated[int, msgspec.Meta(ge=1, le=limits.QUERY_ROWS_ON_REQUEST)] = (
        limits.QUERY_ROWS
    )
    as_text: bool = False


class Download(msgspec.Struct, forbid_unknown_fields=True):
    query: str = ""
    study: str | None = None
    format: Format = "csv"


@post("/api/sql", status_code=200)
async def answer(request: Asking) -> Response[bytes]:
    asked = await json_body(request, Query)
    result = await services_of(request).query(
        request.auth, asked.study, asked.query, asked.max_rows, asked.as_text
    )
    return Response(result, media_type="application/json")


@post("/api/sql/download", status_code=200)
async def download(request: Asking) -> Stream:
    asked = await json_body(request, Download)
    services, person = await services_of(request).log_of(request.auth, asked.study)
    name = f"result.{asked.format}"
    done = await services.queries.write(person, asked.query, name)
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str((done.folder / name).stat().st_size),
    }
    return Stream(done.stream(name), media_type=MEDIA_TYPES[asked.format], headers=headers)


@get("/sql")
async def show(request: Asking, study: FromQuery[str | None] = None) -> Template:
    heading = {} if study is None else await services_of(request).annex.heading(request.auth, study)
    offered = [recipe for recipe in recipes() if heading or recipe.group == FOR_ANY_LOG]
    return page(request, "sql.html", recipes=offered, study=study, with_code=with_code, **heading)


@get("/sql/schema")
async def schema(request: Asking, study: FromQuery[str | None] = None) -> Template:
    services, person = await services_of(request).log_of(request.auth, study)
    found = await catalogue(services.queries, person)
    groups = found.groups(study is not None, services.has_team)
    services.queries.mirror.warm(person)
    return page(
        request, "sql_schema.html", groups=groups, functions=found.functions, with_code=with_code
    )


@post("/sql", status_code=200)
async def results(request: Asking) -> Template:
    asked, began = await form_body(request, Query), time.monotonic()
    services, person = await services_of(request).log_of(request.auth, asked.study)
    try:
        output = await services.queries.run(person, asked.query, CHART_ROWS, max_bytes=PAGE_BYTES)
    except BadInputError as error:
        return page(request, "sql_result.html", problem=str(error))
    result = msgspec.json.decode(output, type=dict[str, Any])
    # Few rows of many columns take as long to draw, and the server's one thread does it.
    result["shown"] = result["rows"][: min(TABLE_ROWS, 10_000 // len(result["columns"]) + 1)]
    result |= {"seconds": time.monotonic() - began, "data": output.decode(), "query": asked.query}
    return page(request, "sql_result.html", cell_text=cell_text, **result)


ROUTES = [answer, download, show, schema, results]
