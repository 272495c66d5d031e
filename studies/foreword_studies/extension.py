"""All that the server learns of studies."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from foreword.extension import Annex, Extension, Keeping
from foreword_studies.commands import study
from foreword_studies.participation import folders
from foreword_studies.rating.command import aggregate
from foreword_studies.statistics.command import fit
from foreword_studies.store.schema import DERIVED_TABLES, MIGRATIONS, SHOWN_TABLES, VIEWS
from foreword_studies.training.command import train

if TYPE_CHECKING:
    from foreword.backups.ledger import Line
    from foreword.backups.since import Since
    from foreword.services import Services
    from foreword.store.workshop import Connection
    from foreword_studies.participation.studies import Studies

STUDY_PATHS = r"(/api)?/(stud|round|rat|join|p/|code|documents/[^/]+/replay)"
TEACHING_PATHS = r"(/api)?/training/(documents/|rules/|projects/[^/]+/proposed-rules)"
TRAINING_PATHS = rf"(?!{TEACHING_PATHS})(/api)?/training/"


def _routes() -> list[Any]:
    from foreword_studies.web.routes import ROUTES

    return ROUTES


def _training_routes() -> list[Any]:
    from foreword_studies.training.routes import ROUTES

    return ROUTES


def _teaching_routes() -> list[Any]:
    from foreword_studies.training.teaching.routes import ROUTES

    return ROUTES


def _open(services: "Services") -> AbstractAsyncContextManager[Annex]:
    from foreword_studies.participation.studies import open_studies

    return open_studies(services)


async def _derive(services: "Services", person: str, tables: frozenset[str]) -> None:
    await cast("Studies", services.home.annex).deriver.bring_up_to_date(services, person, tables)
    if services is not services.home:
        from foreword_studies.coding.agreement import running as agreement
        from foreword_studies.rating.results.analysing import bring_up_to_date

        await bring_up_to_date(services, tables)
        await agreement.bring_up_to_date(services, tables)


def _complete(db: "Connection", stored_view: str) -> None:
    if stored_view == "replays":
        from foreword_studies.store.replays import complete

        complete(db)


def _withdrawals(data: Path) -> list["Line"]:
    from foreword_studies.participation.restoring import withdrawals

    return withdrawals(data)


async def _leave_out(home: "Services", since: "Since") -> None:
    from foreword_studies.participation.restoring import leave_out

    await leave_out(home, since)


EXTENSION = Extension(
    [study, fit, aggregate, train],
    {STUDY_PATHS: _routes, TRAINING_PATHS: _training_routes, TEACHING_PATHS: _teaching_routes},
    ("/join/", "/p/", "/rate/", "/code/"),
    _open,
    MIGRATIONS,
    VIEWS,
    SHOWN_TABLES,
    Keeping(folders.STUDIES, ("general-text",), folders.lasting, _withdrawals, _leave_out),
    DERIVED_TABLES,
    _derive,
    _complete,
    [Path(__file__).parent],
)
