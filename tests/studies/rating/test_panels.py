"""A round in memory over a real database, so that requests can come in an exact order."""

import asyncio
import json
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import duckdb
import msgspec
import pytest

from foreword.editing.pace import Pace
from foreword.errors import BadInputError, NotFoundError, StorageError
from foreword.store.schema import bring_up_to_date
from foreword_studies.rating.results.analyses import ANALYSES
from foreword_studies.rating.results.material import Material
from foreword_studies.rating.results.worker import run
from foreword_studies.rating.rounds import changing, limits, outputs, trying
from foreword_studies.rating.rounds.admitting import admit
from foreword_studies.rating.rounds.drafts import Draft
from foreword_studies.rating.rounds.finding import add_round
from foreword_studies.rating.rounds.making import Order, make
from foreword_studies.rating.scheme import Mark
from foreword_studies.reporting.charts.plots import Easel
from foreword_studies.reporting.parts import Text
from foreword_studies.reporting.sections import ratings
from foreword_studies.store import analysed, results, rounds
from tests.support.rating import contents_of, texts
from tests.support.rows import insert

MARKS = [Mark("Accuracy", "1"), Mark("Fluency", "1")]


@pytest.fixture(scope="module")
def db():
    with duckdb.connect() as db:
        bring_up_to_date(db)
        yield db


async def panel_in(db, items=None, contents=None):
    async def run(work, *args, **kwargs):
        return work(db, *args, **kwargs)

    services = Mock(writer=SimpleNamespace(run=run, read=run), erase_now=AsyncMock())
    fieldwork = Mock(services=services, people={}, recruits={}, panels={})
    fieldwork.rating_lock = asyncio.Lock()
    return await add_round(fieldwork, contents or contents_of(items=items))


def test_an_answer_to_an_erased_text_is_not_given_to_the_one_that_took_its_turn(db):
    async def story():
        panel = await panel_in(db)
        await panel.note_read(rater := await admit(panel), 1)
        erased = await panel.next_turn(rater)
        rounds._erase_items(db, panel.round.id, [erased.item])
        await panel.reload()
        other = await panel.next_turn(rater)
        assert other.turn == erased.turn
        with pytest.raises(BadInputError, match="no longer"):
            await panel.answer(erased, MARKS)
        assert (await panel.answer(other, MARKS)).item != erased.item

    asyncio.run(story())


def test_a_round_that_could_not_be_read_again_shows_nothing_that_was_erased(db, monkeypatch):
    async def story():
        panel = await panel_in(db)
        await panel.note_read(rater := await admit(panel), 1)
        erased = await panel.next_turn(rater)
        rounds._erase_items(db, panel.round.id, [erased.item])
        monkeypatch.setattr(rounds, "load", Mock(side_effect=StorageError))
        with pytest.raises(StorageError):
            await panel.reload()
        monkeypatch.undo()
        assert (await panel.next_turn(rater)).item != erased.item

    asyncio.run(story())


def test_nobody_stays_wrong_by_a_known_answer_that_was_taken_back(db):
    async def story():
        panel = await panel_in(db, [{"text": "A text", "role": "rating", "answer": "5"}])
        await panel.note_read(rater := await admit(panel), 1)
        assert (await panel.answer(await panel.next_turn(rater), MARKS)).correct is False
        await changing.set_answer(panel, 1, "known", panel.items[1].answer)
        assert panel.turns[rater][1].correct is False
        await changing.clear_answer(panel, 1)
        assert (panel.turns[rater][1].correct, panel.marks[rater, 1]) == (None, tuple(MARKS))

    asyncio.run(story())


def test_only_an_output_is_rated_again_when_its_answer_is_taken_away(db):
    async def story():
        drafts = [Draft(**it) for it in [*texts(1), {"text": "For checking.", "answer": "5"}]]
        order = Order("A round", "scales", degraded_known=1, degraded_test=1)
        panel = await panel_in(db, contents=make(order, drafts))
        for item in list(panel.items):
            for role in ("qualification", "known"):
                await changing.set_answer(panel, item, role, MARKS)
            await changing.clear_answer(panel, item)
        await panel.note_read(rater := await admit(panel), 1)
        shown = []
        while (turn := await panel.next_turn(rater)) != "finished":
            shown.append((await panel.answer(turn, MARKS)).item)
        assert (len(panel.items), set(shown)) == (5, {1, 2})

    asyncio.run(story())


def test_spoiled_copies_are_in_none_of_the_reports_counts():
    async def story():
        order = Order("A round", "scales", {"known_share": 0.4}, degraded_known=3, degraded_test=1)
        panel = await panel_in(db, contents=make(order, [Draft(**it) for it in texts(4)]))
        await panel.note_read(rater := await admit(panel), 1)
        while (turn := await panel.next_turn(rater)) != "finished":
            await panel.answer(turn, MARKS)
        assert {"known", "qualification"} <= {it.purpose for it in panel.turns[rater].values()}
        return panel.round.id

    with duckdb.connect() as db:
        bring_up_to_date(db)
        id = asyncio.run(story())
        for analysis in ANALYSES[:2]:
            analysed.claim(db, analysis, id)
            material = msgspec.json.decode(analysed.read(db, analysis, id).material, type=Material)
            tables = {
                k: json.dumps(rows, default=int)
                for k, rows in run(analysis.module, material).items()
            }
            analysed.store(db, analysis, id, "", tables)
        digest = results.digest(db, id)
        said = next(it for it in ratings.blocks([digest], Easel("")) if isinstance(it, Text))
        assert "giving 8 judgements in a round of 8 items" in said.words
        assert {(it["system"], it["items"], it["ratings"]) for it in digest.rows["scores"]} == {
            ("a", 4, 4),
            ("b", 4, 4),
        }


def test_a_segment_is_named_by_the_number_that_the_editor_shows(db):
    for id, position, locked in ((0, 0, True), (7, 1, False), (1, 2, False)):
        row = {"id": id, "position": position, "locked": locked, "source": "Hund", "text": "Dog"}
        insert(db, "segments", document_id="d", **row)
    work = outputs.Work(Mock(label="P1"), Mock(task="news", position=1, conditions=["a"]), Mock())
    found = outputs._drafts(work, rounds.segments_of(db, ["d"])["d"], outputs.Outputs())
    assert [(it.id, it.segment) for it in found] == [("P1 news 1 #2", 7), ("P1 news 1 #3", 1)]


def test_a_withdrawal_that_is_sent_twice_does_not_erase_whoever_joined_between(db):
    async def story():
        panel = await panel_in(db)
        await changing.erase_rater(panel, leaver := await admit(panel))
        newcomer = await admit(panel)
        with pytest.raises(NotFoundError):
            await changing.erase_rater(panel, leaver)
        assert list(panel.raters) == [newcomer]

    asyncio.run(story())


def test_an_author_cannot_rate_by_the_open_link_and_again_by_their_own(db):
    async def story():
        authored = [text | {"author": name} for text, name in zip(texts(1), "AB", strict=True)]
        panel = await panel_in(db, authored)
        hers, his = await changing.invite(panel, owners=True)
        await admit(panel, identity="a")
        with pytest.raises(BadInputError, match="under your name"):
            await admit(panel, hers)
        assert await admit(panel, his) == his

    asyncio.run(story())


def test_one_address_cannot_take_all_places_and_a_full_round_has_its_preview(db, monkeypatch):
    for name, limit in {"JOINS_AT_ONCE": 2, "JOINS_A_MINUTE": 1e-4, "RATERS": 4}.items():
        monkeypatch.setattr(limits, name, limit)

    async def story():
        panel = await panel_in(db)
        first = await admit(panel, ticket="1", address="one")
        await admit(panel, address="one")
        await panel.reload()
        with pytest.raises(BadInputError, match="in a minute"):
            await admit(panel, address="one")
        assert await admit(panel, ticket="1", address="one") == first
        await admit(panel, *await changing.invite(panel, 1), address="one")
        await admit(panel, address="another")
        assert await trying.begin(panel, "previewing")

    asyncio.run(story())


def test_refusals_do_not_lengthen_the_wait():
    pace = Pace(1, 2)
    assert [pace.allows(now) for now in (5, 5, 5, 5, 5, 6, 6)] == [1, 1, 0, 0, 0, 1, 0]


def test_long_runs_of_blanks_and_brackets_are_read_in_one_pass():
    with pytest.raises(BadInputError, match="is no answer"):
        contents_of(items=[{"text": "A", "answer": f"1{' ' * 10**6}2"}])
    [item] = contents_of("importance", [{"text": "[" * 19_000 + "word]]", "source": "A"}]).items
    assert item.text[slice(*item.focus)] == "word"


def test_what_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROUND_CHARACTERS", 1000)
    order = Order("A round", "importance", focus_words=("a",))
    with pytest.raises(BadInputError, match="1,000 characters"):
        make(order, [Draft("a " * 50, source="Short")])
    with pytest.raises(BadInputError, match="an author may have"):
        contents_of(items=[{"text": "A", "author": "x" * 201}])
    with pytest.raises(BadInputError, match="an option may have"):
        contents_of(criteria=[{"name": "Ease", "options": ["Low", "x" * 2001]}])
