"""What votes on a glossary's terms come to."""

from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.errors import BadInputError
from foreword.sharing import boards, presets, voting
from foreword.sharing.listing import Board
from foreword_models.assist import Assist
from foreword_models.matching.terms import Glossary, GlossaryEntry
from tests.support.sharing import ballots_of, scores, simulated_votes

FILE = voting.by_term([GlossaryEntry("Contract", ("contrat", "convention"), ("deal",), "In law")])


def board(rows, entries=FILE):
    ballots = ballots_of(rows, entries)
    return Board(("en", "fr"), entries, ballots, voting.tally(entries, ballots))


def outcome(rows, term):
    verdict = board(rows).tally.verdicts[term]
    return verdict.state, verdict.target


def agreeing(count, source, target):
    return [(source, f"{target} {n}", target) for n in range(count)]


def test_three_newcomers_validate_and_later_votes_invalidate_and_switch():
    assert outcome(agreeing(2, "fee", "frais"), "fee") == ("proposed", "frais")
    three = agreeing(3, "fee", "frais")
    later = [outcome(three + agreeing(n, "fee", "taxe"), "fee") for n in (0, 1, 2, 7, 8)]
    assert later == [
        *[("validated", "frais")] * 2,
        ("disputed", "frais"),
        ("disputed", "taxe"),  # Exactly 70% is not enough.
        ("validated", "taxe"),
    ]


@pytest.mark.parametrize(("known", "state"), [(7, "proposed"), (8, "validated")])
def test_one_person_validates_alone_from_eight_terms(known, state):
    rows = [(f"term {n}", who, f"mot {n}") for n in range(known) for who in ("z", "a", "b")]
    assert board(rows).tally.trust["z"].known == known
    assert outcome([*rows, ("fee", "z", "frais")], "fee") == (state, "frais")


def test_an_imported_entry_withstands_one_newcomer_and_yields_to_seven():
    later = [outcome(agreeing(n, "contract", "pacte"), "contract") for n in (1, 2, 6, 7)]
    assert later == [
        ("challenged", "contrat; convention"),
        ("disputed", "contrat; convention"),
        ("disputed", "pacte"),
        ("validated", "pacte"),
    ]


def test_a_challenged_entry_steers_and_needs_votes_until_a_member_backs_it():
    against = agreeing(1, "contract", "pacte")
    for backers, needing in ((0, 1), (1, 0)):
        found = board(against + agreeing(backers, "contract", "contrat"))
        assert found.page("", "open", 1, str).total == needing
        assert found.tally.verdicts["contract"].effect is None
        assert [it.is_valid for it in found.term("contract", str).candidates] == [True, False]


def test_the_size_of_a_file_gives_it_no_weight():
    entries = voting.by_term(GlossaryEntry(f"t{n}", (f"m{n}",)) for n in range(200))
    rows = [(f"t{n}", "a", f"m{n}") for n in range(1, 200)] + agreeing(7, "t0", "pacte")
    assert board(rows, entries).tally.verdicts["t0"].effect == ("pacte", "")


def test_case_spacing_accents_and_the_order_of_synonyms_do_not_split_a_vote():
    rows = [("Owner’s  fee", "a", "Frais; coût"), (" owner's fee", "b", "frais; coût")]
    rows += [("owner's Fee", "c", "cou\u0302t;frais"), ("owner's\u00a0fee", "d", "frais; coût")]
    assert outcome(rows, "owner's fee") == ("validated", "frais; coût")
    assert set(board([("WHO", "a", "OMS"), ("Who", "a", "qui")]).ballots) == {"WHO", "who"}
    synonyms = agreeing(4, "contract", "Convention") + agreeing(4, "contract", "contrat")
    assert board(synonyms).tally.verdicts["contract"].agreement == 1


@pytest.mark.parametrize(
    ("target", "why"),
    [
        ("pacte; Deal", "forbids “deal”"),
        (";", "needs"),
        ("pac\x01te", "control"),
        (";".join(map(str, range(69))), "200"),
    ],
)
def test_what_is_forbidden_empty_or_too_long_cannot_be_proposed(target, why):
    with pytest.raises(BadInputError, match=why):
        board([("contract", "a", target)])


@settings(max_examples=30)
@given(st.sampled_from(["contract", "fee"]), st.lists(st.sampled_from(["contrat", "b", "c"])))
def test_a_candidate_needs_just_as_many_newcomers_as_it_says(term, targets):
    rows = [(term, f"voter {n}", target) for n, target in enumerate(["b", *targets])]
    for each in board(rows).term(term, str).candidates:
        enough, fewer = (
            outcome(rows + agreeing(count, term, each.vote_as), term)
            for count in (each.needs_newcomers, each.needs_newcomers - 1)
        )
        steering = {("validated", each.target), ("challenged", each.target)}
        assert (enough in steering, fewer in steering) == (True, each.is_valid)


def test_taking_over_verdicts_comes_to_what_counting_afresh_does():
    rows = simulated_votes(Random(2), terms=25)
    entries = voting.by_term(GlossaryEntry(f"term {n}", (f"right {n}",)) for n in range(8))
    Random(2).shuffle(rows)
    kept = board([], entries)
    for count, (term, _, _) in enumerate(rows, 1):
        afresh = board(rows[:count], entries)
        kept, _ = boards._recounted(kept, {term: afresh.ballots[term]})
        assert kept.tally == afresh.tally


def test_the_weights_find_the_experts_and_beat_a_majority_against_a_bloc():
    counts, weights = scores(simulated_votes(Random(1)))
    ranked = [voter.split()[0] for voter in sorted(weights, key=weights.get, reverse=True)]
    assert (set(ranked[:3]), set(ranked[-4:])) == ({"expert"}, {"hostile"})
    assert counts["weighted right"] > counts["majority right"] + 0.08 * counts["terms"]
    assert counts["validated right"] / counts["validated"] > 0.9


def test_an_amendment_changes_one_glossary_s_term_and_leaves_the_original():
    def found(glossary):
        return [term[2:] for term, _ in glossary.find("Contracts, a fee and a late fee.")]

    entries = [GlossaryEntry("contract", ("accord",)), GlossaryEntry("fee", ("frais",), holder=1)]
    entries += [GlossaryEntry("Contract", ("contrat",), ("deal",), holder=1)]
    entries += [GlossaryEntry("late fee", ("amende",), holder=1)]
    original = Glossary(entries, "en", "fr")
    before = found(original)
    changes = [("contract", ("pacte",)), ("late fee", ())]
    amended = original.amended(GlossaryEntry(*change, holder=1) for change in changes)
    assert found(amended) == [(("accord", "pacte"), ("deal",)), *[(("frais",), ())] * 2]
    assert found(original) == before != found(amended)


def test_a_preset_has_no_key_that_takes_free_text():
    private = {"brief", "model", "revision_model", "tables", "name", "description"}
    assert set(Assist.__struct_fields__) - set(presets.KEYS) == {*private, "first_language"}
    for key in presets.KEYS:
        with pytest.raises(msgspec.ValidationError):
            presets.applied({key: "a secret"}, Assist())
