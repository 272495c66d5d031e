import inspect
import random
from collections import Counter
from dataclasses import dataclass

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.remote import messages
from foreword.remote.engines import RemoteGenerator, RemoteTranslator
from foreword.remote.messages import Parts, Result, split
from foreword.remote.packing import pack, unpack
from foreword.remote.seating import ACTIVE_SECONDS, Seating
from foreword_models.engines.distribution import Distribution
from foreword_models.engines.vocabulary import Vocabulary

WORKER = "worker." + "0" * 16
VOCABULARY = Vocabulary(["</s>", "▁a", "▁an", "▁the", "n", "ing", "."], lambda _: ["▁a"])


@given(st.lists(st.floats(-100, 100), min_size=7, max_size=7))
def test_a_distribution_keeps_its_rankings_and_every_probability_to_a_thousandth(logits):
    sent = Distribution(logits, VOCABULARY)
    got = unpack(pack(sent), Distribution, VOCABULARY)
    assert np.allclose(got.probabilities, sent.probabilities, rtol=1e-3, atol=0)
    assert (got.joining, got.word_ends) == (sent.joining, sent.word_ends)
    assert all(got.starting_with(start) == sent.starting_with(start) for start in (b"", b" "))


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data))
        data[at : at + chance.choice((0, 1, 1, 1, 9))] = chance.randbytes(1)
    return bytes(data)


def test_a_damaged_distribution_is_refused_or_safe_to_search():
    chance, refused = random.Random(0), 0
    whole = bytes(pack(Distribution(range(7), VOCABULARY)))
    for _ in range(3000):
        try:
            got = unpack(msgspec.Raw(damaged(whole, chance)), Distribution, VOCABULARY)
        except ValueError:
            refused += 1
            continue
        assert np.isfinite(got.probabilities).all()
        assert 0 < got.likeliest[0] <= 1.01
        rankings = got.joining + got.starting_with(b" ")[1] + got.starting_with(b"i")[1]
        assert all(VOCABULARY.tokens[token] for _, token in rankings)
    assert 0 < refused < 3000


@settings(max_examples=30)
@given(st.binary(max_size=600), st.binary(max_size=600), st.integers(13, 700), st.randoms())
def test_long_messages_arrive_whole_however_their_parts_interleave(one, other, limit, chance):
    sent = [Result(WORKER, number, pack(data)) for number, data in enumerate((one, other))]
    queues = [list(split(message, limit, message.number)) for message in sent]
    assert max(len(part) for queue in queues for part in queue) <= limit
    parts, got = Parts(), []
    while queues := [queue for queue in queues if queue]:
        got.append(parts.read(chance.choice(queues).pop(0)))
    assert sorted(filter(None, got), key=lambda message: message.number) == sent


def test_damaged_and_unfinished_messages_are_dropped():
    chance, parts = random.Random(0), Parts()
    message = Result(WORKER, 1, pack(b"x" * 100))
    [whole] = split(message, 1000, 0)
    found = [parts.read(damaged(whole, chance)) for _ in range(3000)]
    assert {type(each) for each in found} == {Result, type(None)}
    first, _, *rest = split(message, 60, 7)
    assert not any(parts.read(part) for part in (first, *rest, b"", whole[:12] + b"\x91" * 10**5))
    for identity in range(100):
        parts.read(next(split(message, 60, identity)))
    assert len(parts._unfinished) == messages.MAX_UNFINISHED


def test_every_call_of_an_engine_goes_to_workers_or_is_known_not_to():
    needs_no_weights, only_in_children = {"is_prose"}, {"drafts", "score_sources", "score_tokens"}
    inherited = {
        name
        for remote in (RemoteGenerator, RemoteTranslator)
        for name, method in inspect.getmembers(remote, inspect.isfunction)
        if not name.startswith("_") and method.__module__ != remote.__module__
    }
    assert inherited == needs_no_weights | only_in_children


@dataclass(eq=False)
class Machine:
    threads: int
    is_own: bool = False


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(1, 40), st.randoms())
@settings(max_examples=30)
def test_documents_spread_by_threads_and_then_stay(sizes, count, chance):
    seating, machines = Seating(), [Machine(size) for size in sizes]
    homes = [seating.seat(document, machines, 0) for document in range(count)]
    for document in chance.choices(range(count), k=100):
        assert seating.seat(document, chance.sample(machines, len(machines)), 1) is homes[document]
    counts = Counter(homes)
    assert max(counts[m] / m.threads for m in machines) <= min(
        (counts[m] + 1) / m.threads for m in machines
    )


def test_a_new_worker_takes_its_share_and_no_more():
    seating, old, new = Seating(), Machine(1), Machine(1)
    for document in range(6):
        seating.seat(document, [old], 0)
    for _ in range(3):
        assert [seating.seat(each, [old, new], 1) for each in range(6)] == [new] * 3 + [old] * 3
    assert seating.seat(0, [old, new], 2 + ACTIVE_SECONDS) is new, "It keeps it through a pause"
    assert seating.seat(0, [old], 3 + ACTIVE_SECONDS) is old


@pytest.mark.parametrize(("documents", "at_home"), [(1, 0), (2, 0), (8, 3)])
def test_the_server_takes_documents_once_its_workers_have_some(documents, at_home):
    seating, machines = Seating(), [Machine(2), Machine(2, is_own=True)]
    assert sum(seating.seat(each, machines, 0).is_own for each in range(documents)) == at_home
