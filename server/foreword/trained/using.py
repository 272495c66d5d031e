"""Using a version in a project, going back, and deleting one."""

from typing import NamedTuple

from foreword.accounts import Account
from foreword.errors import BadInputError, ForbiddenError
from foreword.services import Services
from foreword.store import projects, trained
from foreword.store.projects import Project
from foreword.trained.lineup import Serving
from foreword.trained.records import Use, Version
from foreword_models.assist import TRAINED


class Listing(NamedTuple):
    """For the template trained/versions.html."""

    project: Project
    versions: list[Version]
    serving: dict[str, Serving]
    """By pair."""


async def listing(
    home: Services, account: Account, project: str | None = None, scope_id: str | None = None
) -> Listing:
    """A project's own, the team's and any that it uses. Or those of one study, or "" the team's."""
    found, lineup = await home.writer.run(projects.find, account.id, project), home.lineup
    await lineup.settled()
    uses = lineup.uses(found.id)
    wanted = (found.id, "") if scope_id is None else (scope_id,)
    used = {use.model for use in uses if scope_id is None}
    versions = [v for v in lineup.visible(account) if v.scope_id in wanted or v.name in used]
    serving = {use.pair: lineup.in_project(account, found.id, use.pair) for use in uses}
    return Listing(found, versions, serving)


async def use(home: Services, account: Account, name: str, project: str | None = None) -> None:
    """In its own project, unless another is named. A team's or a study's: the default one."""
    version, _ = home.lineup.get(account, name)
    if problem := home.lineup.refusal(account, version.name):
        raise BadInputError(problem)
    project_id = await _project(home, account, version.name, project)
    await home.writer.run(trained.use, Use(account.id, project_id, version.pair, version.name))
    await home.trained.follow()


async def go_back(home: Services, account: Account, name: str, project: str | None = None) -> None:
    """To what the project used before it. For a retired one, this ends the notice."""
    name = TRAINED + name.removeprefix(TRAINED)
    project_id = await _project(home, account, name, project)
    if not any(each.model == name for each in home.lineup.uses(project_id)):
        home.lineup.get(account, name)
    await home.writer.run(trained.stop_using, account.id, project_id, name)
    await home.trained.follow()


async def delete(home: Services, account: Account, name: str) -> None:
    version, keeper = home.lineup.get(account, name)
    if not version.may_be_deleted_by(account):
        raise ForbiddenError("Only whoever trained a team's model, or an owner, may delete it.")
    await keeper.writer.run(trained.delete, version.name)
    await keeper.erased()


async def _project(home: Services, account: Account, name: str, project: str | None) -> str:
    version = home.lineup.find(name)
    if not project and version and version.scope == "project" and version.is_open_to(account):
        project = version.scope_id
    return (await home.writer.run(projects.find, account.id, project or None)).id
