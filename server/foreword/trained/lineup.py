"""The trained models of all open databases: who may name which, and which serves a document."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from foreword.accounts.records import Account
from foreword.errors import NotFoundError
from foreword.text.document import Document
from foreword.trained.records import Use, Version, pair_of
from foreword_models.assist import TRAINED, is_trained
from foreword_models.pool import ModelPool

if TYPE_CHECKING:
    from foreword.trained.keeper import Keeper

Listener = Callable[[Collection[str]], None]
"""Is told that choices may have changed, and which models it must let go of."""
GONE = "what it was trained for was deleted, or is closed to you"


class Serving(NamedTuple):
    model: str | None
    """To pin. None leaves the choice to the pool."""
    lost: str | None = None
    """A retired version that would serve otherwise."""
    notice: str = ""


class Lineup:
    def __init__(self, pool: ModelPool, most_loaded: int) -> None:
        self._pool, self._most_loaded = pool, most_loaded
        self.keepers: list[Keeper] = []
        self.listeners: set[Listener] = set()
        self.pinned: Callable[[], set[str]] = set
        """Gives the models that a study cannot go on without, whether or not it is open."""
        self._versions: dict[str, tuple[Version, Keeper]] = {}
        self._uses: dict[str, list[Use]] = {}
        self._recent: dict[str, None] = {}

    async def settled(self) -> None:
        """Await it before asking anything here, so as not to overtake a deletion."""
        for keeper in list(self.keepers):
            await keeper.settled()

    def unsettle(self) -> None:
        if self._versions:
            self._tell(())

    def follow(self) -> None:
        earlier = set(self._pool.trained)
        self._versions = {
            each.name: (each, keeper) for keeper in self.keepers for each in keeper.versions()
        }
        self._uses = defaultdict(list)
        for use in (use for keeper in self.keepers for use in keeper.rows.uses):
            self._uses[use.project_id].append(use)
        offered = {
            name: keeper.weights(name)
            for name, (version, keeper) in self._versions.items()
            if version.state == "offered"
        }
        self._pool.offer_trained(offered)
        self._recent = {name: None for name in self._recent if name in offered}
        if earlier or offered:
            self._tell(earlier - offered.keys())

    def find(self, name: str) -> Version | None:
        return self._versions[name][0] if name in self._versions else None

    def visible(self, account: Account) -> list[Version]:
        found = (each for each, _ in self._versions.values() if each.is_open_to(account))
        return sorted(found, key=lambda each: each.created_at, reverse=True)

    def get(self, account: Account, name: str) -> "tuple[Version, Keeper]":
        """By name or id. Another's is as unknown as one that never was."""
        found = self._versions.get(name if is_trained(name) else TRAINED + name)
        if found is None or not found[0].is_open_to(account):
            raise NotFoundError(f"You have no trained model {name[:100]}.")
        return found

    def refusal(self, account: Account, name: str) -> str | None:
        """Why they cannot use it."""
        version = self.find(name)
        if version is None or not version.is_open_to(account):
            return f"You have no trained model {name}."
        return {
            "training": f"{name} is still being trained.",
            "refused": f"{name} did not pass its trial, and its weights were not kept.",
            "retired": f"{name} was retired, because {version.retired_because}.",
        }.get(version.state)

    def uses(self, project_id: str) -> list[Use]:
        """The latest first. For each pair, the first that is not retired serves."""
        return self._uses.get(project_id, [])

    def in_project(self, account: Account, project_id: str, pair: str) -> Serving:
        names = [use.model for use in self.uses(project_id) if use.pair == pair]
        model = next((name for name in names if not self.refusal(account, name)), None)
        if names and names[0] != model:
            return Serving(model, names[0], self._notice(account, names[0]))
        return Serving(model)

    def serving(self, account: Account | None, document: Document) -> Serving:
        """A participant has no account, and gets their condition's model or none."""
        pinned = document.assist.model
        if account is None or (
            pinned and not (is_trained(pinned) and self.refusal(account, pinned))
        ):
            return Serving(pinned)
        if not (pinned or self.uses(document.project_id)):
            return Serving(None)
        pair = pair_of(document.source_lang, document.target_lang)
        usual = self.in_project(account, document.project_id, pair)
        if not pinned:
            return usual
        version = self.find(pinned)
        base = version.base if version and self._pool.card(version.base) else None
        return Serving(usual.model or base, None, self._notice(account, pinned))

    def note_use(self, name: str) -> None:
        """Past the bound, the one that has waited longest leaves memory until its next key."""
        if name in self._pool.trained:
            self._recent.pop(name, None)
            self._recent[name] = None
            if len(self._recent) > self._most_loaded:
                del self._recent[idle := next(iter(self._recent))]
                self._pool.let_go(idle)
                self._tell([idle])

    def warning(self, id: str, scope: str | None = None) -> str:
        """To add to the question before this thing, project, person or study is deleted."""
        learners = {name for keeper in self.keepers for name in keeper.rows.learners.get(id, ())}
        doomed = {
            name
            for name, (version, _) in self._versions.items()
            if (name in learners or version.scope_id == id)
            and version.has_files
            and scope in (None, version.scope)
        }
        if not doomed:
            return ""
        which = "A trained model has" if len(doomed) == 1 else f"{len(doomed)} trained models have"
        halts = doomed & self.pinned()
        return f" {which} learned from this, and will be retired and erased." + (
            " That stops a study for good, with everybody who is in it." if halts else ""
        )

    def _notice(self, account: Account, name: str) -> str:
        version = self.find(name)
        why = version.retired_because if version and version.is_open_to(account) else None
        return f"The model {name.removeprefix(TRAINED)} was retired, because {why or GONE}."

    def _tell(self, released: Collection[str]) -> None:
        for listener in list(self.listeners):
            listener(released)
