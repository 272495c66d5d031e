import random
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz import fuzz, process

from foreword_models.matching.bit_table import column_sums
from foreword_models.matching.concordance import folded
from foreword_models.matching.differences import differences
from foreword_models.matching.memory import TranslationMemory
from foreword_models.prediction.request import Match
from foreword_models.tags import TAG, tag_character, without_tags
from tests.benchmarks import memories
from tests.benchmarks.lookup import make_queries
from tests.benchmarks.texts import DATA

quick = settings(max_examples=150, derandomize=True, deadline=None)
B1, E1, B2, E2 = (tag_character(kind, n) for n in (1, 2) for kind in ("open", "close"))
P1, P2, P3 = (tag_character("placeholder", n) for n in (1, 2, 3))
BREAK = tag_character("lone", 3)
texts = st.text(f"abÉ 設{B1}{E1}{B2}{E2}{P3}{BREAK}", max_size=12)


def best(source, target, query):
    [(_, match)] = TranslationMemory([(1, source, target)]).matches(query, 3)
    return match


def keys(found):
    return [key for key, *_ in found]


def test_a_changed_number_in_a_long_text_is_never_a_full_match_and_is_marked():
    old = "The buyer shall pay within 30 days. " + "All other terms stay in force. " * 12
    new = old.replace("30", "90")
    assert len(old) > 400
    assert best(old, "x", new).score == 99
    assert [part for part in differences(old, new) if part[0] != "same"] == [
        ("removed", "30"),
        ("added", "90"),
    ]


def test_the_best_comes_first_then_the_latest_and_copies_collapse():
    memory = TranslationMemory(
        [
            ("old", "Open the file", "Ouvrez le fichier"),
            ("other", "Open the file", "Ouvrir le fichier"),
            ("copy", "Open the file", "Ouvrez le fichier"),
            ("near", "Open the files", "Ouvrez les fichiers"),
            ("far", "Close a window", "Fermez une fenêtre"),
        ]
    )
    found = memory.matches("Open the file", 9)
    assert [(key, match.score) for key, match in found] == [
        ("copy", 100),
        ("other", 100),
        ("near", 96),
    ]
    assert keys(memory.matches("Open the file", 1)) == ["copy"]


def test_seventy_is_the_least_score():
    memory = TranslationMemory([(1, "abcdefghij", "x")])
    assert [match.score for _, match in memory.matches("abcdefgxyz", 1)] == [70]
    assert memory.matches("abcdefwxyz", 1) == []


@pytest.mark.parametrize(
    ("source", "target", "query", "match"),
    [
        (f"{P2} of {P3}", f"{P3}: {P2}", f"{P1} of {P2}", (f"{P1} of {P2}", f"{P2}: {P1}", 100)),
        (f"Go {B1}on{E1}", f"{B1}Va{E1}", "Go on", ("Go on", "Va", 99)),
        ("Go on", "Va", f"Go {B1}on{E1}", ("Go on", "Va", 99)),
        (f"{B1}Go{E1} on", f"{B1}Va{E1}", f"Go {B1}on{E1}", (f"{B1}Go{E1} on", f"{B1}Va{E1}", 99)),
        (f"Go{BREAK}on", f"Va{BREAK}donc", "Go on", ("Go on", "Va donc", 99)),
        (f"See {BREAK}", f"Voir {BREAK}", f"See {P1}", (f"See {P1}", f"Voir {P1}", 100)),
        (
            f"{B1}Press{E1} the {B2}key{E2}",
            f"{B2}Taste{E2} {B1}drücken{E1}",
            f"Press the {B1}key{E1}",
            (f"Press the {B1}key{E1}", f"{B1}Taste{E1} drücken", 99),
        ),
    ],
)
def test_a_match_gets_the_tags_of_the_query(source, target, query, match):
    assert best(source, target, query) == Match(*match)


def test_the_same_tags_beat_a_later_entry():
    memory = TranslationMemory([(1, f"{B2}Go{E2} on", "a"), (2, "Go on", "b")])
    assert keys(memory.matches(f"{B1}Go{E1} on", 1)) == [1]


def test_thousands_of_copies_do_not_crowd_out_a_match():
    entries = [
        (0, "one two three four!", "x"),
        *((n, "four three two one", "y") for n in range(1, 9000)),
    ]
    assert keys(TranslationMemory(entries).matches("one two three four", 1)) == [0]


def test_the_concordance_ignores_case_tags_and_the_kind_of_apostrophe():
    memory = TranslationMemory(
        [
            (1, f"The {B1}street{E1} ends", "Die Straße endet"),
            (2, "Summer", "L’été"),
            (3, "Open", "設定を開く"),
        ]
    )
    for query, key in {"STREET ENDS": 1, "strasse": 1, "l'ÉTÉ": 2, "設定": 3, "op": 3}.items():
        assert keys(memory.concordance(query, 5)) == [key]
    assert memory.concordance("summer l", 5) == memory.concordance(" ", 5) == []


@quick
@given(st.lists(st.tuples(st.integers(0, 8), texts, st.none() | texts)), texts)
def test_any_changes_give_what_a_memory_built_afresh_gives(changes, query):
    entries = {key: (key, f"ab a{key}", "b") for key in range(5)}
    memory = TranslationMemory(entries.values())
    for key, source, target in changes:
        entries.pop(key, None)
        if target is None:
            memory.discard(key)
        else:
            memory.put(key, source, target)
            entries[key] = key, source, target
    afresh = TranslationMemory(entries.values())
    assert memory.matches(query, 4) == afresh.matches(query, 4)
    assert memory.concordance(query[:3], 4) == afresh.concordance(query[:3], 4)
    phrase = folded(query[:3]).strip()
    holding = {(s, t) for _, s, t in entries.values() if phrase in folded(s) or phrase in folded(t)}
    assert {(s, t) for _, s, t in afresh.concordance(query[:3], 99)} == (
        holding if phrase else set()
    )


@quick
@given(texts, texts, texts)
def test_a_match_has_no_tag_that_the_query_lacks(start, target, end):
    source, query = f"{start} the same long middle part {end}", f"{end} the same long middle part"
    for _, match in TranslationMemory([(1, source, target)]).matches(query, 1):
        assert set(TAG.findall(match.source + match.target)) <= set(query)
        assert abs(match.score - fuzz.ratio(without_tags(source), without_tags(query))) <= 1
    assert best(source, source, source) == (source, source, 100)


def test_entries_may_change_during_searches():
    memory = TranslationMemory((n, f"Sentence number {n}", "x") for n in range(2000))

    def edit():
        for n in range(30_000):
            memory.put(n % 1000, f"Sentence number {n}.", "y")
            memory.discard((n + 500) % 1000)

    editor = threading.Thread(target=edit)
    editor.start()
    while editor.is_alive():
        assert keys(memory.matches("Sentence number 1500", 1)) == [1500]
        assert len(memory.concordance("number", 5)) == 5


@pytest.mark.parametrize("rows", [1, 2, 3, 7, 64, 127])
def test_bits_are_summed_by_column(rows):
    bits = np.random.default_rng(rows).integers(0, 2, (rows, 192), np.uint8)
    bits[:, 0] = 1
    assert (column_sums(np.packbits(bits, axis=1).view(np.uint64)) == bits.sum(0)).all()


def invented_words(count, rng):
    words = ["".join(rng.choices("aeioubdklmnrst", k=rng.randint(2, 8))) for _ in range(800)]
    sources = [" ".join(rng.choices(words, k=rng.randint(1, 15))) for _ in range(count + 50)]
    return sources[50:], sources[:50]


@pytest.mark.parametrize("make", [invented_words, *memories.MAKERS])
def test_the_index_finds_what_a_scan_finds(make):
    if make is not invented_words and not DATA.exists():
        pytest.skip("The reference data is missing.")
    rng = random.Random(3)
    sources, unseen = make(20_000, rng)
    memory = TranslationMemory((n, source, "x") for n, source in enumerate(sources))
    found = []
    for query in make_queries(sources, unseen, 200, rng):
        if scan := process.extractOne(query, sources, scorer=fuzz.ratio, score_cutoff=70):
            ratios = [fuzz.ratio(query, match.source) for _, match in memory.matches(query, 1)]
            found.append(ratios == [pytest.approx(scan[1])])
    assert sum(found) >= 0.99 * len(found) > 100


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("a red old car", "a blue new car", "a [-red old][+blue new] car"),
        ("Save it.", "Save it now!", "Save it[-.][+ now!]"),
        ("設定を開く", "画面を開く", "[-設定][+画面]を開く"),
        ("contract", "contracts", "[-contract][+contracts]"),
    ],
)
def test_differences_go_by_words(old, new, shown):
    marks = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}
    assert "".join(marks[change].format(text) for change, text in differences(old, new)) == shown


@quick
@given(texts, texts)
def test_differences_spell_both_texts(old, new):
    parts = differences(old, new)
    assert "".join(text for change, text in parts if change != "added") == old
    assert "".join(text for change, text in parts if change != "removed") == new
