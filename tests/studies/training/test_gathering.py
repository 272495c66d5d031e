"""Logs go through the real session and the real query, and come out as examples."""

import json
from contextlib import closing
from functools import cache
from random import Random

import duckdb
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.errors import BadInputError
from foreword.store.schema import bring_up_to_date
from foreword.text.log import AnswerRow, BeliefRow, Event
from foreword_models.learning.rules import Rule
from foreword_models.tags import tag_character
from foreword_studies.store import training_material
from foreword_studies.training.gathering import asking
from foreword_studies.training.gathering.exporting import jsonl
from foreword_studies.training.gathering.gathered import Order, without
from foreword_studies.training.gathering.judge import Judge
from foreword_studies.training.gathering.material import (
    Material,
    Paper,
    Project,
    Rating,
    Row,
    Step,
    Term,
)
from foreword_studies.training.gathering.worker import Gatherer
from tests.support.accounts import member
from tests.support.client import Client
from tests.support.contributors import gather_in, with_wrong_words
from tests.support.logs import NOW, Log
from tests.support.models import T5

SOURCE = "The disease is serious."
PAIRS = [  # Model-written.
    (
        "The doctor examined the patient in the morning.",
        "Le médecin a examiné le patient le matin.",
    ),
    (
        "Children often have a fever and a cough.",
        "Les enfants ont souvent de la fièvre et une toux.",
    ),
    ("Wash your hands before every meal.", "Lavez-vous les mains avant chaque repas."),
    ("The hospital opened a new laboratory.", "L'hôpital a ouvert un nouveau laboratoire."),
    ("Several countries closed their borders.", "Plusieurs pays ont fermé leurs frontières."),
    ("The vaccine protects older people.", "Le vaccin protège les personnes âgées."),
    ("Researchers published their results today.", "Des chercheurs ont publié leurs résultats."),
    (
        "Nurses wear gloves during treatment.",
        "Les infirmières portent des gants pendant les soins.",
    ),
]


@cache
def database():
    db = duckdb.connect(config={"threads": "1"})
    bring_up_to_date(db)
    return db


class Person(Log):
    """Keeps its own clock. Its document is named after it."""

    def __init__(self, sources=(SOURCE,), name="ann", **more):
        super().__init__(name, sources, **more)
        self.t = self.segment = 0

    def go(self, segment):
        self.segment = segment
        self.at(self.after(300), "caret", segment=segment)
        return self

    def after(self, ms):
        self.t += ms
        return self.t

    @property
    def end(self):
        return len(self.document.segments[self.segment].text)

    def type(self, text, gap=150):
        for character in text:
            self.edit(self.after(gap), character, segment=self.segment)
        return self

    def see(self, text, ms=800, choice="phrase", says=True):
        self.id = f"s{len(self.rows)}{self.document.id}"
        self.offer(self.id, text, self.end, self.segment, choice=choice)
        self.send(self.after(20), "shown", suggestion=self.id, text=text if says else None)
        self.after(ms)
        return self

    def take(self, text):
        self.accept(self.after(50), self.id, text, segment=self.segment)
        return self

    def draft(self, text):
        self.id = f"d{len(self.rows)}{self.document.id}"
        self.offer(self.id, text, 0, self.segment, choice="draft")
        return self.take(text)

    def change(self, old, new):
        start = self.document.segments[self.segment].text.index(old)
        self.edit(self.after(1500), new, start, start + len(old), self.segment)
        return self

    def react(self, type, **fields):
        self.send(self.after(50), type, suggestion=self.id, **fields)
        return self

    def confirm(self, ms=200):
        self.send(self.after(ms), "confirm", segment=self.segment)
        return self

    def paper(self, languages):
        rows = self.document.segments.values()
        segments = [Row(s.id, s.source, s.text, s.origins, s.confirmed) for s in rows]
        name = self.document.id
        return Paper(name, name, "p", *languages, segments, self.rows[-1][0])


def gathered(*people, languages=("en", "fr"), rules=(), terms=(), ratings=(), judge=None):
    db, papers = database(), [person.paper(languages) for person in people]
    db.execute("BEGIN")
    for table, kind in ("events", Event), ("answers", AnswerRow), ("beliefs", BeliefRow):
        with db.appender(table) as appender:
            appender.append_rows((n, *r) for p in people for n, r in p.rows if type(r) is kind)
    ids = [paper.id for paper in papers]
    steps = training_material.steps(db, ids, 1, max(paper.saved_event for paper in papers))
    db.execute("ROLLBACK")
    projects = {"p": Project([], [], list(rules))}
    order = Order(ids, [], *languages)
    gatherer = Gatherer(Material(order, papers, [], list(terms), projects, list(ratings)))
    gatherer.follow(msgspec.json.decode(steps, type=list[Step]))
    return gatherer.finish(judge)


def of(kind, *people, **more):
    found = gathered(*people, **more).examples
    return [(it.before, it.chosen, it.rejected) for it in found if it.kind == kind]


def weights(*people, **more):
    return [it.weight for it in gathered(*people, **more).examples if it.kind == "text"]


def trusts(*people, **more):
    return {each.person: each.trust for each in gathered(*people, **more).contributors}


def translator(name, texts, sources=tuple(source for source, _ in PAIRS)):
    person = Person(sources, name)
    for segment, text in enumerate(texts):
        person.go(segment).edit(person.after(9000), text, segment=segment)
        person.confirm()
    return person


def test_only_confirmed_segments_are_texts_and_they_read_as_the_model_reads_them():
    bold, end, name = (tag_character(*it) for it in [("open", 1), ("close", 1), ("placeholder", 2)])
    ann = Person([f"{name} has {bold}the tool{end}.", "Two.", "Three."])
    ann.go(0).type(f"{name} a {bold}l\u2019outil{end}.").confirm()
    ann.go(1).type("Deux.").go(2).type("Trois.").confirm().type("!")
    [text] = gathered(ann).examples
    assert (text.source, text.chosen, text.ends) == ("P1 has the tool.", "P1 a l'outil.", True)


@pytest.mark.parametrize("says", [True, False])
def test_a_suggestion_that_was_looked_at_and_passed_over_is_a_preference(says):
    ann = Person().go(0).type("La mala").see("die est grave", says=says)
    assert of("preference", ann.type("die est sévère.").confirm()) == [
        ("La maladie est", " sévère", " grave")
    ]


def test_one_that_was_typed_past_came_true_or_was_never_drawn_is_none():
    def pairs(ms=800, gap=150, written="sévère.", choice="phrase"):
        ann = Person().go(0).type("La maladie est ", gap).see("grave", ms, choice)
        return of("preference", ann.type(written, gap).confirm())

    assert pairs()
    assert not pairs(ms=0)
    assert not pairs(ms=100, gap=600)  # That is their ordinary pace.
    assert not pairs(written="grave.")
    assert not pairs(choice="matches")
    ann = Person().go(0).type("La ")
    ann.offer("unseen", "grippe", 3)
    assert not of("preference", ann.type("maladie.", 900).confirm())


def test_a_dismissal_counts_for_more_than_passing_over():
    ann = Person().go(0).see("Une", 900).type("La maladie est ").see("grave", 100).react("dismiss")
    _, passed, dismissed = gathered(ann.type("sévère.").confirm()).examples
    assert passed.weight < dismissed.weight


def test_what_was_taken_and_then_replaced_is_a_correction():
    ann = Person().go(0).type("La ").see("patate est").take("patate").take(" est")
    found = gathered(ann.type(" très chaude.").change("patate", "pomme de terre").confirm())
    assert [(c.way, c.before, c.unwanted, c.wanted) for c in found.corrections] == [
        ("taken", "La", "patate", "pomme de terre")
    ]


def test_a_post_edit_is_a_preference_and_each_change_a_correction():
    ann = Person().go(0).draft("La grippe est très très grave, dit-on.")
    ann.change("grippe", "maladie").change("très très ", "").confirm(3000)
    assert of("preference", ann) == [
        ("La", " maladie est grave, dit-on.", " grippe est très très grave, dit-on.")
    ]
    assert of("correction", ann) == [
        ("La", " maladie", " grippe"),
        ("La maladie est", " grave", " très très"),
    ]


@pytest.mark.parametrize(
    ("said", "correction"),
    [
        ({}, ("La", "", " grippe aviaire")),
        ({"correction": "grippe porcine"}, ("La grippe", " porcine", " aviaire")),
        ({"comment": "Here it is always maladie"}, ("La", " maladie", " grippe")),
        ({"comment": "never 'aviaire'"}, ("La grippe", "", " aviaire")),
        ({"comment": "this is too slow"}, ("La", "", " grippe aviaire")),
    ],
)
def test_a_thumbs_down_counts_even_in_an_unconfirmed_segment(said, correction):
    ann = Person().go(0).type("La gr").see("ippe aviaire").react("flag", text="ippe aviaire")
    assert of("correction", ann.react("flag", text="ippe aviaire", **said)) == [correction]


def test_a_rule_is_a_correction_where_its_wording_was_written():
    ann = Person().go(0).type("La maladie est sévère.").confirm()
    rules = [Rule("grave", "sévère"), Rule("disease", "maladie"), Rule("fut", "est", "was")]
    assert of("correction", ann, rules=rules) == [("La maladie est", " sévère", " grave")]


def test_evidence_follows_its_text_through_a_join():
    ann = Person(["It hurts.", SOURCE]).go(0).type("Ça fait mal.").go(1).type("La ")
    ann.see("grippe").type("maladie.").send(ann.after(500), "join", segment=0)
    assert of("preference", ann.go(2).confirm()) == [("Ça fait mal. La", " maladie", " grippe")]


def test_writing_gives_the_paragraphs_that_are_the_persons_own():
    ann = Person([""], text="Somebody else wrote this.\n").go(0).type("I went ").see("away")
    ann.type("home.\n").edit(ann.after(500), "A pasted paragraph.\n", cause="paste")
    ann.type("And then").see(" nothing").react("dismiss")
    assert of("text", ann, languages=("", "")) == [("", "I went home.", ""), ("", "And then", "")]
    assert of("preference", ann, languages=("", "")) == [("I went", " home", " away")]


def test_a_paragraph_without_end_is_cut_and_loses_nothing():
    ann, numbers = Person([""]).go(0), [str(number) for number in range(900)]
    text = "".join(between.join(numbers) for between in (". ", " ", ""))
    ann.edit(0, text)
    parts = [chosen for _, chosen, _ in of("text", ann, languages=("", ""))]
    assert max(map(len, parts)) < 1300
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


WORDS = st.sampled_from(["la", " la", " ", " mal", "adie", ".", " l'eau", "\n", "水", "\ue000"])
MOVES = st.tuples(st.sampled_from("tspfdxx"), st.lists(WORDS, min_size=1, max_size=4).map("".join))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(MOVES, max_size=12), st.booleans())
def test_examples_begin_as_the_text_now_does_and_hold_nothing_that_was_deleted(moves, writes):
    ann = Person([""] if writes else [SOURCE]).go(0)
    for move, text in moves:
        if move == "t":
            ann.type(text)
        elif move == "x":
            ann.edit(ann.after(400), "", ann.end // 2, min(ann.end, ann.end // 2 + len(text)))
            ann.go(0)
        elif move == "d":
            ann.type("QQ").see(text).take(text).change("QQ", "").go(0)
        else:
            ann.see(text)
            _ = ann.take(text) if move == "s" else move == "f" and ann.react("flag", text=text)
    found = gathered(ann.confirm(), languages=("", "") if writes else ("en", "fr")).examples
    texts = {each.segment: each.chosen for each in found if each.kind == "text"}
    for each in found:
        assert 0 <= each.weight <= 1
        assert "Q" not in each.before + each.chosen + each.rejected
        assert each.chosen != each.rejected
        if each.chosen and each.segment in texts:
            assert texts[each.segment].startswith(each.before + each.chosen)


def test_text_that_was_taken_unread_counts_for_little_unless_it_was_read_later():
    text = "La maladie est très grave."
    assert weights(Person().go(0).draft(text).confirm(200)) == [0.1]
    assert weights(Person().go(0).draft(text).confirm(2000)) == [1]
    assert weights(Person().go(0).see(text, 50).take(text).confirm(200)) == [0.1]
    assert weights(Person().go(0).see(text, 900).take(text).confirm(200)) == [1]


def test_overload_and_ratings_vote():
    ann = Person().go(0)
    ann._add(BeliefRow("ann", "c", 1, NOW, "", "", 0.1, 0.1, 0.8, "quiet", "{}", True))
    ann.see("La maladie.").take("La maladie.").confirm()
    assert weights(ann) == [0.667]
    assert weights(ann, ratings=[Rating("ann", 0, rater, False) for rater in "ab"]) == [0.286]
    assert weights(ann, ratings=[Rating("ann", 0, "a", True), Rating("ann", 1, "a", False)]) == [
        0.8
    ]


def test_raters_marks_are_read_as_for_or_against():
    db = database.__wrapped__()
    scale = {"task": "scales", "criteria": [{"name": "fluency", "options": list("abcde")}]}
    for round, scheme, labels in (
        ("s", scale, "1352"),
        ("m", {"task": "mqm"}, ["No-error", "major"]),
    ):
        db.execute(
            "INSERT INTO rating_rounds VALUES (?, '', ?, now(), true, '', '')",
            [round, json.dumps(scheme)],
        )
        db.execute(
            f"""INSERT INTO rating_items BY NAME SELECT '{round}' AS round_id, 1 AS item,
            '' AS name, '' AS text, 'rating' AS role, '' AS source, '' AS family,
            'd' AS document_id, 4 AS segment, '[]' AS facts, '[]' AS rivals,
            false AS is_set_aside"""
        )
        for label in labels:
            who = f"SELECT '{round}' AS round_id, '{label}' AS rater"
            db.execute(
                f"""INSERT INTO raters BY NAME {who}, 'rating' AS status,
                    if('{label}' = '2', 'careless', NULL) AS excluded;
                INSERT INTO judgements BY NAME {who}, 1 AS turn, 1 AS item, 'rating' AS purpose,
                    false AS skipped;
                INSERT INTO rating_marks BY NAME {who}, 1 AS turn, 1 AS mark,
                    'fluency' AS criterion, '{label}' AS label"""
            )
    found = training_material.ratings(db, ["d"], [])
    verdicts = {"1": False, "5": True, "No-error": True, "major": False}
    assert sorted(found) == [("d", 4, *verdict) for verdict in verdicts.items()]


def test_the_careless_lose_trust_in_a_team_and_are_told_why_but_nobody_does_alone():
    bob = Person([source for source, _ in PAIRS], "bob")
    for segment, (_, text) in enumerate(PAIRS):
        bob.go(segment).draft(text).confirm(100)
    ann = translator("ann", [text for _, text in PAIRS])
    honest, careless = gathered(ann, bob).contributors
    assert (honest.trust, honest.weight, honest.reasons) == (1, 1, [])
    assert careless.weight < 0.03
    assert "too fast to have been read" in careless.reasons[0]
    assert trusts(bob) == {"bob": 1}


def test_thumbs_down_for_words_that_one_then_writes_cost_trust():
    bob = Person([source for source, _ in PAIRS], "bob")
    for segment, (_, text) in enumerate(PAIRS):
        bob.go(segment).see(text).react("flag", text=text).type(text).confirm()
    found = gathered(translator("ann", [text for _, text in PAIRS]), bob)
    assert max(each.weight for each in found.corrections) < 0.01
    assert found.contributors[1].reasons[0].startswith("8 of 8 thumbs-down")


@pytest.fixture(scope="module")
def judge(shelf):
    return Judge(Order([], [], "en", "fr", str(shelf.folder(T5))))


def test_wrong_words_cost_trust_and_an_experts_own_terms_do_not(judge):
    texts = [text for _, text in PAIRS]
    bob = translator("bob", with_wrong_words(texts, Random(0), 0.8))
    verbs = {"saw": "a vu", "helped": "a aidé", "called": "a appelé", "heard": "a entendu"}
    eve = translator(
        "eve",
        [f"Le thérapeute {verb} le valétudinaire égrotant." for verb in verbs.values()],
        [f"The doctor {verb} the sick patient." for verb in verbs],
    )
    found = trusts(translator("ann", texts), bob, eve, judge=judge)
    assert found["ann"] == found["eve"] == 1
    assert found["bob"] < 0.2


def test_a_rare_term_is_taught_alone_and_after_an_article_that_fits(judge):
    sources = ["We need the mask.", "We need the syringe.", "We need the water.", "Buy the glove."]
    texts = ["Il faut le masque.", "Il faut la seringue.", "Il faut l'eau.", "Achetez le gant."]
    pairs = "mask masque,syringe seringue,water eau,glove gant,cough toux,swabs écouvillons"
    terms = [Term("g", *pair.split()) for pair in pairs.split(",")]
    found = gathered(translator("ann", texts, sources), terms=terms, judge=judge)
    made = [(it.source, it.before, it.chosen) for it in found.examples if it.kind == "augmented"]
    assert next(it for it in made if "cough" in it[0]) == (
        "We need the cough.",
        "Il faut la",
        " toux",
    )
    assert not any("swabs" in source or "l'" in before for source, before, _ in made)
    assert found.collections == ["g"]


def test_held_out_text_takes_its_pairs_and_its_twins_with_it():
    ann = Person().go(0).type("La ").see("grippe").type("maladie.").confirm()
    found = gathered(ann, translator("bob", ["Le mal.", "Oui."], [SOURCE.upper(), "Yes."]))
    assert [each.chosen for each in without(found.examples, found.examples[:1])] == ["Oui."]


def test_the_export_has_the_columns_of_trl():
    ann = Person().go(0).type("La ").see("grippe").type('"maladie".').confirm()
    examples = gathered(ann).examples
    [text], [pair] = ([*map(json.loads, jsonl(examples, name))] for name in ("sft", "dpo"))
    assert (text["prompt"], text["completion"]) == (f"{SOURCE}\n", 'La "maladie".')
    assert (pair["prompt"], pair["rejected"], pair["weight"]) == (f"{SOURCE}\nLa", " grippe", 0.667)


def test_a_servers_folder_gives_just_what_was_ordered_and_not_erased(
    own_server, shelf, monkeypatch
):
    server = own_server
    job, unordered = (server.create([SOURCE, "Call Qorvex."], mode="off") for _ in range(2))
    german = server.create([SOURCE], ("en", "de"), mode="off")
    for document, text in (job, "La maladie."), (unordered, "Secret."), (german, "Krankheit."):
        with Client(server, document) as client:
            client.translate(0, text)
            if document == job:
                client.translate(1, "Appelez Qorvex.")
            client.acknowledged()
    unit = (
        '<tuv xml:lang="en"><seg>Good day.</seg></tuv><tuv xml:lang="fr"><seg>Bonjour.</seg></tuv>'
    )
    tmx = f'<tmx version="1.4"><header srclang="en"/><body><tu>{unit}</tu></body></tmx>'
    memory = server.imported("m.tmx", tmx, "memories")
    terms = server.imported("g.csv", "en,fr\ndisease,maladie\nplague,peste\n", "glossaries")
    [[project]] = server.sql(f"SELECT project_id FROM documents WHERE id = '{job}'")
    erased = server.http.post(f"/projects/{project}/learned/erased", data={"text": "qorvex"})
    assert erased.is_success
    with closing(member(server)) as other:
        essay = other.draft("Imported.")
    server.stop()
    order = Order([job, german, essay, "deleted"], [memory, terms], "en", "fr")
    found = gather_in(server.data, shelf.root, order)
    assert {each.before + each.chosen for each in found.examples} == {
        "La maladie.",
        "Bonjour.",
        "La peste",
    }
    assert (found.documents, found.collections) == ([job], sorted([memory, terms]))
    assert len(found.contributors) == 1
    monkeypatch.setattr(asking, "MOST_SEGMENTS", 3)
    with pytest.raises(BadInputError, match="training takes 3"):
        gather_in(server.data, shelf.root, order)
