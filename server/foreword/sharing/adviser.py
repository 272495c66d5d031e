"""Keeps the tables of recommendations current, for each member when they ask."""

import asyncio
import subprocess
from collections.abc import Container

import msgspec

from foreword.errors import StorageError
from foreword.sharing import advice
from foreword.sharing.advice import Advice, Question
from foreword.store import opinions
from foreword.store.sandbox import child_environment
from foreword.store.writer import Writer
from foreword_models.processes import child_command

DERIVED = {"share_recommendations", "recommender_standings", "share_comments"}
ATTEMPTS = 3


class Adviser:
    def __init__(self, writer: Writer, members: Container[str]) -> None:
        self._writer, self._members = writer, members
        self._turn = asyncio.Lock()
        self._advised: set[str] = set()
        """Those whose rows are current. Each change begins a new set."""
        self._is_compared = False

    def forget(self, member: str | None = None) -> None:
        """Call after a change: to what a `member` uses, or else to what is shared or said."""
        self._advised = self._advised - {member} if member else set()
        self._is_compared &= member is not None

    async def derive(self, member: str, tables: frozenset[str]) -> None:
        if tables & DERIVED:
            await self.refresh(member)

    async def refresh(self, member: str) -> None:
        """If changes keep overtaking it, the last attempt stands until they next ask."""
        for _ in range(ATTEMPTS):
            if member not in self._advised:
                await asyncio.shield(self._advise(member))

    async def _advise(self, member: str) -> None:
        async with self._turn:
            if member in (advised := self._advised):
                return
            asked = await self._writer.run(opinions.question, member, not self._is_compared)
            found = await asyncio.to_thread(_in_child, asked)
            if member in self._members:  # They may have been removed meanwhile.
                await self._writer.run(opinions.keep, member, found)
            advised.add(member)
            self._is_compared |= advised is self._advised


def _in_child(asked: Question) -> Advice:
    if not (asked.unused or asked.ratings or asked.comments):
        return Advice([], {}, [])
    child = subprocess.run(
        child_command(advice.__name__),
        input=msgspec.json.encode(asked),
        stdout=subprocess.PIPE,
        env=child_environment(),
    )
    if child.returncode:
        raise StorageError("No recommendations could be made. The server's log says why.")
    return msgspec.json.decode(child.stdout, type=Advice)
