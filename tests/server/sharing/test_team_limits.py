"""How much a team may share and say, and who may, on a bare database."""

import asyncio
from types import SimpleNamespace

import duckdb
import pytest

from foreword.errors import BadInputError, ForbiddenError
from foreword.sharing import limits
from foreword.sharing.listing import Board
from foreword.sharing.team import Team
from foreword.sharing.voting import Tally
from foreword.store import collections, opinions, shares
from foreword.store.schema import bring_up_to_date

PAIR = ("en", "fr")


@pytest.fixture
def db():
    with duckdb.connect() as db:
        bring_up_to_date(db)
        yield db


def preset(db, owner):
    return shares.add_preset(db, owner, "Quiet", "", "writing", {"mode": "off"})


@pytest.fixture
def voting(db):
    """An empty glossary, on which `a` and `b` may vote."""

    async def run(work, *arguments):
        return work(db, *arguments)

    services = SimpleNamespace(
        writer=SimpleNamespace(run=run),
        directory=SimpleNamespace(accounts={"a": None, "b": None}),
        cabinet=SimpleNamespace(forget_votes=lambda _: None),
    )
    services.team, share = Team(services), preset(db, "a")
    boards = services.team.boards
    boards._keep(share, Board(PAIR, {}, {}, Tally({}, {})))
    services.vote = lambda person, *typed: boards.vote(share, PAIR, person, (*typed, ""))
    return services


def test_a_member_and_a_team_share_up_to_their_limits_and_again_after_stopping(db, monkeypatch):
    monkeypatch.setattr(limits, "SHARES_A_MEMBER", 2)
    monkeypatch.setattr(limits, "SHARES", 3)
    first, _ = preset(db, "a"), preset(db, "a")
    with pytest.raises(BadInputError, match="Stop sharing one first"):
        preset(db, "a")
    preset(db, "b")
    with pytest.raises(BadInputError, match="Stop sharing one first"):
        preset(db, "c")
    collections.unshare(db, first.id)
    preset(db, "a")
    assert sorted(share.owner for share in shares.all_of(db)) == ["a", "a", "b"]


def test_comments_are_limited_for_each_member_on_each_share(db, monkeypatch):
    monkeypatch.setattr(limits, "COMMENTS", 1)
    one, other = preset(db, "a").id, preset(db, "a").id
    for share, person in ((one, "a"), (one, "b"), (other, "a")):
        opinions.comment(db, share, person, "Good")
    with pytest.raises(BadInputError, match="Delete one first"):
        opinions.comment(db, one, "a", "Very good")


def test_at_the_limit_a_vote_can_be_changed_and_none_added(db, voting, monkeypatch):
    async def journey():
        await voting.vote("a", "fee", "frais")
        await voting.vote("b", "fee", "frais")
        with pytest.raises(BadInputError, match="2 votes"):
            await voting.vote("a", "levy", "taxe")
        await voting.vote("b", "fee", "honoraires")

    monkeypatch.setattr(limits, "VOTES", 2)
    asyncio.run(journey())
    stored = db.execute("SELECT owner, target FROM term_votes ORDER BY ALL").fetchall()
    assert stored == [("a", "frais"), ("b", "honoraires")]


def test_no_vote_outlives_its_voter_by_being_counted_or_waiting_at_their_removal(db, voting):
    async def journey():
        async with voting.team.boards._turn:
            counted, waiting = (
                asyncio.create_task(voting.vote("b", term, "frais")) for term in ("fee", "cost")
            )
            for _ in range(3):
                await asyncio.sleep(0)
        await asyncio.sleep(0)  # The first now has its turn.
        del voting.directory.accounts["b"]
        await voting.team.boards.erase_member("b")
        await counted
        with pytest.raises(ForbiddenError):
            await waiting

    asyncio.run(journey())
    assert db.execute("FROM term_votes").fetchall() == []
