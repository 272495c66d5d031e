"""Credentials over time, and under any order of changes."""

import asyncio
import random
from contextlib import suppress
from datetime import timedelta

import pytest

from foreword.accounts import FIRST_OWNER, Keys, membership
from foreword.accounts import directory as directory_module
from foreword.accounts.directory import Directory
from foreword.accounts.presence import Presence, Stay
from foreword.accounts.records import LINKS
from foreword.clock import real_now
from foreword.errors import BadInputError
from foreword.store.database import Database
from foreword.store.writer import Writer


class Queue(list):
    """In the writer's place, where only what is queued matters."""

    defer = list.append


@pytest.fixture
def wait(monkeypatch):
    times = [real_now()]
    for reading in ("real_now", "certain_now"):
        monkeypatch.setattr(directory_module, reading, lambda: times[-1])
    return lambda **span: times.append(times[-1] + timedelta(**span))


def test_links_expire_and_a_browser_lasts_while_it_is_used(tmp_path, wait):
    directory = Directory(Queue(), Keys(tmp_path))
    invitation = membership.invite(directory, FIRST_OWNER, "A", "writer")[1]
    link = membership.make_link(directory, FIRST_OWNER, FIRST_OWNER)[1]
    used, idle = (membership.sign_in(directory, "owner", "") for _ in range(2))
    wait(minutes=16)
    assert [bool(directory.find(it, *LINKS)) for it in (invitation, link)] == [True, False]
    wait(days=7)
    assert directory.find(invitation, *LINKS) is None
    directory.note_use(directory.find(used, "browser"))
    wait(days=89)
    assert [bool(directory.find(it, "browser")) for it in (used, idle)] == [True, False]


def test_a_credential_in_use_is_written_once_an_hour(tmp_path, wait):
    directory = Directory(writes := Queue(), Keys(tmp_path))
    token = membership.make_token(directory, FIRST_OWNER, "Busy")[1]
    writes.clear()
    for _ in range(120):
        directory.note_use(directory.find(token, "token"))
        wait(minutes=1)
    assert len(writes) == 2


def test_one_browser_too_many_signs_out_the_stalest(tmp_path, wait):
    directory, cookies = Directory(Queue(), Keys(tmp_path)), []
    for _ in range(membership.BROWSERS + 1):
        wait(minutes=1)
        cookies.append(membership.sign_in(directory, "owner", ""))
    assert [cookie for cookie in cookies if not directory.find(cookie, "browser")] == cookies[:1]


def test_a_dismissal_cuts_a_download_short_and_lets_a_change_finish(tmp_path):
    directory = Directory(Queue(), Keys(tmp_path))
    token = membership.make_token(directory, FIRST_OWNER, "Busy")[0]
    reading, changing = Stay(token, True), Stay(token, False)

    async def dismiss():
        presence, go_on = Presence(), asyncio.Event()

        async def serve(stay):
            async with presence.during(stay):
                await go_on.wait()

        async with asyncio.TaskGroup() as tasks:
            for stay in (reading, changing):
                tasks.create_task(serve(stay))
            await asyncio.sleep(0)
            presence.dismiss("revoked", credential_id=token.id)
            await presence.cleared()
            go_on.set()

    asyncio.run(dismiss())
    assert (reading.was_interrupted, changing.was_interrupted) == (True, False)


def test_after_any_changes_no_credential_is_adrift_and_the_disk_agrees(tmp_path):
    chance, kinds = random.Random(5), ("browser", "token", *LINKS)

    def change(directory, number):
        people = list(directory.accounts.values())
        by, person = chance.choice([it for it in people if it.is_owner]), chance.choice(people)
        role, links = chance.choice(["writer", "owner", "owner"]), directory.live(*LINKS)
        match chance.randrange(9):
            case 0 | 1:
                membership.invite(directory, by, str(number), role)
            case 2 | 3 if links:
                membership.follow(directory, chance.choice(links), "")
            case 4:
                membership.make_link(directory, by, person)
            case 5:
                membership.make_token(directory, person, "t")
            case 6:
                membership.change_role(directory, by, person, role)
            case 7:
                membership.lock_out(directory, by, person, "removed")
                directory.strike_off(person.id)

    async def run():
        writer, keys = Writer(Database(tmp_path / "foreword.duckdb")), Keys(tmp_path)
        directory, reloaded = Directory(writer, keys), Directory(writer, keys)
        for number in range(150):
            with suppress(BadInputError):
                change(directory, number)
            for each in directory.live(*kinds):
                assert each.kind == "invitation" or each.account_id in directory.accounts
                assert each.made_by == each.account_id or directory.get(each.made_by).is_owner
        await reloaded.load()
        await writer.close()
        assert len(directory.accounts) > 3
        assert reloaded.accounts == directory.accounts
        assert set(reloaded.live(*kinds)) == set(directory.live(*kinds))

    asyncio.run(run())
