"""The shared glossaries that are being read or voted on, and every change to their votes."""

import asyncio
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from foreword.clock import now
from foreword.errors import BadInputError, NotFoundError
from foreword.formats.content import Variant
from foreword.references import sources
from foreword.sharing import limits, voting
from foreword.sharing.listing import Board, Pair
from foreword.sharing.voting import Ballots, Vote
from foreword.store import collections, shares, term_votes
from foreword.store.shares import Share
from foreword_models.matching.terms import term_key

if TYPE_CHECKING:
    from foreword.services import Services

HELD_BOARDS = 8
Change = Callable[[Board], Ballots]
"""Gives all the votes that some terms are to have."""


class Boards:
    """Changes take turns. Each is counted on a thread, and stored whole before anybody sees it."""

    def __init__(self, services: "Services") -> None:
        self._services, self._writer = services, services.writer
        self._held: dict[tuple[str | None, str, Pair], Board] = {}
        self._turn = asyncio.Lock()

    async def get(self, share: Share, pair: Pair) -> Board:
        async with self._turn:
            return self._keep(share, await self._take(share, pair))

    async def vote(
        self, share: Share, pair: Pair, person: str, typed: tuple[str, str, str]
    ) -> tuple[Board, str]:
        """It replaces the person's earlier vote on that term, and keeps its place."""
        term = ""

        def change(board: Board) -> Ballots:
            nonlocal term
            self._services.team.check_member(person)  # They may have waited for their turn.
            vote = voting.cast(board.imported, person, typed, now())
            term, votes = vote.term, board.ballots.get(vote.term, {})
            if earlier := votes.get(person):
                vote = vote._replace(created_at=earlier.created_at)
            elif sum(each.votes for each in board.tally.trust.values()) >= limits.VOTES:
                raise BadInputError(
                    f"A glossary may have {limits.VOTES:,} votes for each language pair. "
                    "Download it with its validated terms, and share that."
                )
            return {term: {**votes, person: vote}}

        return await self._change(share, pair, change), term

    async def withdraw(self, share: Share, pair: Pair, source: str, person: str) -> None:
        await self._remove(share, pair, source, lambda vote: vote.owner == person)

    async def strike(self, share: Share, pair: Pair, source: str, target: str) -> None:
        """All the votes for one candidate."""
        imported = (await self.get(share, pair)).imported
        candidate = voting.cast(imported, "", (source, target, ""), now()).candidate
        await self._remove(share, pair, source, lambda vote: vote.candidate == candidate)

    async def erase_member(self, person: str) -> None:
        def change(board: Board) -> Ballots:
            theirs = [term for term, votes in board.ballots.items() if person in votes]
            return _without(board, theirs, lambda vote: vote.owner == person)

        async with self._turn:  # A vote of theirs may be being counted.
            places = await self._writer.run(term_votes.voted_by, person)
        await self._change_all(places, change)

    async def follow_deletion(self, collection_ids: list[str]) -> None:
        """Weights may have rested on an entry that is gone."""
        async with self._turn:
            self._held = {key: it for key, it in self._held.items() if key[0] not in collection_ids}
        left = await self._writer.run(term_votes.voted_in, collection_ids)
        await self._change_all(left, lambda _: {})

    async def _change_all(self, places: list[tuple[str, str, str]], change: Change) -> None:
        for share_id, source_lang, target_lang in places:
            try:
                share = await self._writer.run(shares.get, share_id)
                await self._change(share, (source_lang, target_lang), change)
            except NotFoundError:
                continue  # Its votes went with it.

    async def _remove(
        self, share: Share, pair: Pair, source: str, goes: Callable[[Vote], bool]
    ) -> None:
        def change(board: Board) -> Ballots:
            if not any(map(goes, board.ballots.get(term_key(source), {}).values())):
                raise NotFoundError("There is no such vote. It may have been withdrawn.")
            return _without(board, [term_key(source)], goes)

        await self._change(share, pair, change)
        self._services.erase_soon()

    async def _change(self, share: Share, pair: Pair, change: Change) -> Board:
        async def in_turn() -> Board:
            async with self._turn:
                before = self._keep(share, await self._take(share, pair))
                after, update = await asyncio.to_thread(_recounted, before, change(before))
                del self._held[share.collection_id, share.id, pair]  # A failure may have committed.
                await self._writer.run(term_votes.store, share.id, pair, update)
                if update.steers_otherwise:
                    self._services.cabinet.forget_votes(share.id)
                return self._keep(share, after)

        return await asyncio.shield(in_turn())

    async def _take(self, share: Share, pair: Pair) -> Board:
        if board := self._held.pop((share.collection_id, share.id, pair), None):
            return board
        writer = self._writer
        glossary = await writer.run(collections.get, share.owner, None, share.collection_id or "")
        variants = await sources.variants_of(writer, glossary)
        imported = await asyncio.to_thread(_in_order, variants, pair)
        return Board(pair, imported, *await writer.read(term_votes.load, share.id, pair))

    def _keep(self, share: Share, board: Board) -> Board:
        self._held[share.collection_id, share.id, board.pair] = board
        for key in list(self._held)[:-HELD_BOARDS]:
            del self._held[key]
        return board


def _in_order(variants: list[Variant], pair: Pair) -> voting.Imported:
    entries = voting.by_term(sources.terms_of(variants, *pair))
    return {term: entries[term] for term in sorted(entries, key=str.casefold)}


def _without(board: Board, terms: Iterable[str], goes: Callable[[Vote], bool]) -> Ballots:
    return {
        term: {owner: vote for owner, vote in board.ballots[term].items() if not goes(vote)}
        for term in terms
    }


def _recounted(before: Board, changed: Ballots) -> tuple[Board, term_votes.Update]:
    """With no vote `changed`, it is the entries that have, and no verdict is taken over."""
    ballots = {term: votes for term, votes in {**before.ballots, **changed}.items() if votes}
    old = before.tally.verdicts
    standing = {term: it for term, it in old.items() if term not in changed} if changed else {}
    tally = voting.tally(before.imported, ballots, standing)
    new = tally.verdicts
    verdicts = {term: new.get(term) for term in {*old, *new} if old.get(term) != new.get(term)}
    update = term_votes.Update(
        changed,
        verdicts,
        list(tally.trust.values()),
        steers_otherwise=any(_effect(old.get(it)) != _effect(new.get(it)) for it in verdicts),
        erases=any(len(changed[it]) < len(before.ballots.get(it, ())) for it in changed),
    )
    return before._replace(ballots=ballots, tally=tally), update


def _effect(verdict: voting.Verdict | None) -> tuple[str, str] | None:
    return verdict.effect if verdict else None
