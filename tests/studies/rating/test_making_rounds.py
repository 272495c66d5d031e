"""From a table, or a study's outputs, to a round's items."""

from collections import Counter
from random import Random

import pytest

from foreword.errors import BadInputError
from foreword_models.tags import tag_character
from foreword_studies.rating.judging.checking import checked
from foreword_studies.rating.rounds.drafts import Draft, Traced
from foreword_studies.rating.rounds.making import Order, make
from foreword_studies.rating.rounds.marking import is_correct
from foreword_studies.rating.rounds.outputs import sampled
from foreword_studies.rating.rounds.sheets import read_drafts
from foreword_studies.rating.scheme import NO_ERROR, Mark
from tests.support.rating import texts


def items_in(task, table, **order):
    return make(Order("A round", task, **order), read_drafts(table.encode())).items


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_table_is_read_as_a_spreadsheet_saves_it(encoding, separator):
    table = "My texts||\r\n\r\nID|Translation|Condition\r\n"
    table += '007|"Größe, ""Maß"";\r\nfür Bären"|NA\r\n||\r\n'
    [draft] = read_drafts(table.replace("|", separator).encode(encoding))
    assert (draft.id, draft.text, draft.system) == ("007", 'Größe, "Maß";\nfür Bären', "NA")


@pytest.mark.parametrize(
    ("task", "cell", "marks"),
    [
        ("scales", "4", [("Accuracy", "4"), ("Fluency", "4")]),
        ("scales", "poor; 5.0", [("Accuracy", "2"), ("Fluency", "5")]),
        ("scales", "fluency: 1 or 2", [("Fluency", "1"), ("Fluency", "2")]),
        ("categories", "not at all", [("Usable", "Not at all")]),
        ("facts", "Supported; missing", [("1", "supported"), ("2", "missing")]),
        ("mqm", "none", [(NO_ERROR, NO_ERROR)]),
        ("mqm", "Major other: sehr", [("Other", "major", "text", 7, 11)]),
        ("importance", "NOT", [("word", "not", "source", 6, 9)]),
    ],
)
def test_a_known_answer_is_typed_into_a_cell(task, cell, marks):
    row = "Es ist sehr tief.,It is not deep. It is cold."
    plain, known = items_in(task, f"text,source,answer\n{row},\n{row},{cell}")
    assert (plain.role, known.role, known.answer_by) == ("rating", "known", "file")
    assert known.answer == tuple(Mark(*mark) for mark in marks)


def test_a_known_pair_is_two_rows():
    table = "text,family,role,answer\na,1,,\nb,1,,\nbad,2,test,\ngood,2,test,better"
    *_, bad, good = items_in("pairwise", table)
    assert (good.rivals, {mark.label for mark in good.answer}, bad.answer) == (
        (3,),
        {"first"},
        None,
    )


def test_the_focus_is_named_bracketed_listed_or_drawn():
    table = "text,source,focus\nsie und sie,s,sie#2\nsie [[und]] er,s,\nEr ist da und er lacht,s,"
    named, bracketed, *listed = items_in("importance", table, focus_words=("er",))
    assert (named.focus, bracketed.focus, bracketed.text) == ((8, 11), (4, 7), "sie und er")
    assert [item.focus for item in listed] == [(0, 2), (14, 16)]
    assert items_in("importance", table)[2].focus == (17, 22)


def test_the_focus_may_follow_an_apostrophe_or_have_no_spaces_around_it():
    table = "text,source,focus\nL'infirmière rit,s,infirmière\n彼女は医者です,s,医者"
    assert [item.focus for item in items_in("importance", table)] == [(2, 12), (3, 5)]


@pytest.mark.parametrize(("sizes", "raters"), [((4,), 25), ((2, 7), 13), ((40,), 14), ((3, 9), 38)])
def test_a_round_for_a_shortlist_asks_for_the_votes_that_its_maps_need(sizes, raters):
    drafts = [Draft(f"Idea {n}", family=str(size)) for size in sizes for n in range(size)]
    order = Order("A round", "pairwise", purpose="shortlist")
    scheme = make(order, drafts).round.scheme
    assert (scheme.min_raters, scheme.max_raters) == (raters, raters)
    with pytest.raises(BadInputError, match="A shortlist is drawn from 3"):
        make(order, drafts[:2])


def test_fair_guidance_is_refused_where_too_few_texts_differ_to_deal_any():
    order = Order("A round", "scales", {"labels": ["machine", "human"]})
    with pytest.raises(BadInputError, match="this round has 23"):
        make(order, [Draft(f"Text {n % 23}") for n in range(40)])


def test_an_author_is_one_person_however_their_name_is_typed():
    assert {it.author for it in items_in("mqm", "text,author\na,Mia Lo\nb,MIA  lo")} == {"Mia Lo"}


def test_no_tag_reaches_a_rater():
    bold, end, name = (tag_character(kind, 1) for kind in ("open", "close", "placeholder"))
    [item] = items_in("facts", f"text,source\n{bold}Hallo{end} {name}!,{bold}Hello{end} {name}!")
    assert (item.text, item.source, item.facts) == ("Hallo {1}!", "Hello {1}!", ("Hello {1}!",))


@pytest.mark.parametrize(
    ("task", "table", "problem"),
    [
        ("scales", "id,words\n1,a", "column called text. Its columns are: id, words"),
        ("scales", "id,text", "no text to rate"),
        ("scales", "id,text\n1,a\n2,", "Line 3: The text is empty"),
        ("scales", "id,text\n1,a\n1,b", "Line 3: Another text has the id"),
        ("scales", "id,text\n1,a\n2,b,c", "Line 3 has more cells"),
        ("scales", "text,role\na,spare", "Line 2: a role is"),
        ("scales", "text,role\na,test", "Line 2: .* needs its answer"),
        ("scales", "text,answer\na,6", "Line 2: “6” is no answer for “Content”"),
        ("scales", f"text\n{'a' * 20_001}", "20,000 characters"),
        ("scales", "text,system\na,MT\nb,mt", "“MT” and “mt” look like one"),
        ("pairwise", "text,source\na,1\nb,2", "nothing to compare"),
        ("pairwise", "text,answer\na,better\nb,\nc,", "a known pair is two texts"),
        ("facts", "text\na", "needs `facts`"),
        ("mqm", "text,answer\na,major: b", "in neither the text nor the source"),
        ("importance", "text,source,focus\na,s,b", "not a word of the text"),
    ],
    ids=range(15),
)
def test_a_table_that_cannot_be_used_is_refused_with_the_cause(task, table, problem):
    with pytest.raises(BadInputError, match=problem):
        items_in(task, table)


@pytest.mark.parametrize("task", ["scales", "pairwise", "mqm", "facts"])
def test_a_spoiled_copy_is_marked_and_stays_its_authors(task):
    drafts = [Draft(**item, author="Mia") for item in texts(4)]
    contents = make(Order("A round", task, degraded_known=2, degraded_test=1), drafts)
    scheme, spoiled = contents.round.scheme, [item for item in contents.items if item.answer]
    assert [item.role for item in spoiled] == ["qualification", "known", "known"]
    for item in spoiled:
        assert (item.answer_by, item.author, item.system) == ("machine", "Mia", None)
        assert (item.text, item.source) not in {(draft.text, draft.source) for draft in drafts}
        worst = list({mark.criterion: mark for mark in reversed(item.answer)}.values())
        assert is_correct(scheme, item.answer, checked(scheme, item, worst))
        best = {"scales": "5", "pairwise": "first", "facts": "supported"}.get(task, NO_ERROR)
        praise = [Mark(NO_ERROR if task == "mqm" else it.criterion, best) for it in worst]
        assert not is_correct(scheme, item.answer, praise)


def test_a_sample_takes_each_source_in_each_condition():
    found = [Traced("a", family=f, system=s) for f in "uvwxyz" for s in "ab" for _ in range(5)]
    cells = Counter((it.family, it.system) for it in sampled(found, 6, Random(1)))
    assert len(cells) == 6
    assert len({family for family, _ in cells}) == 3
