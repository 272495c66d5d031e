"""Raters go through fair guidance on the server."""

import httpx
import pytest

from tests.support.labelled import LABELS, Judge, fair_round


@pytest.fixture(scope="module")
def judged(server):
    """One rater is fair, and one marks machines down until the lesson."""
    made = fair_round(server)
    fair, swayed = Judge(server, made), Judge(server, made, penalty=2)
    assert (fair.rate(), swayed.rate()) == ("lesson", "lesson")
    pages = {"fair": fair.read("debrief"), "lesson": swayed.page("/lesson")}
    swayed.post("/lesson/debrief")  # Out of turn, so it is not noted.
    assert swayed.read("lesson") == pages["lesson"]
    swayed.penalty = 0
    assert swayed.rate() == "lesson"
    pages["swayed"] = swayed.read("debrief")
    assert fair.rate() == swayed.rate() == "finished"
    return made, fair, swayed, pages


def test_only_the_swayed_rater_gets_a_lesson_and_both_are_debriefed(judged):
    _, _, swayed, pages = judged
    for words in ("Lowers it by", "Makes almost no difference", "Example 5", "−2.00"):
        assert words in pages["lesson"]
    assert "−2.00 points, and was much the same in every pair" in pages["lesson"]
    assert "Too few to tell" not in pages["fair"] + pages["swayed"]
    assert "<i>" not in pages["lesson"]
    assert all("chance gave each label" in pages[who] for who in ("fair", "swayed"))
    assert "Example" not in swayed.page("/lesson")


def test_labels_come_after_blind_ratings_and_never_twice_on_a_text(judged):
    _, fair, swayed, _ = judged
    for shown in (fair.shown, swayed.shown):
        assert [label is not None for _, label in shown] == [False] * 4 + [True] * 28
        assert len({text for text, label in shown if label}) == 28
        assert [label for _, label in shown[4:18]].count(LABELS[0]) == 7


def test_the_tables_and_the_tab_have_the_gaps_and_the_results_do_not(server, judged):
    made = judged[0]
    [[gaps, change, counted, labelled]] = server.sql(
        """SELECT (SELECT list((rater, purpose, gap, is_clear, coached, debriefed)::VARCHAR
                ORDER BY rater, purpose DESC) FROM fairness_gaps),
            (SELECT list((whom, gap, is_selected)::VARCHAR ORDER BY whom) FROM fairness_summary
                WHERE measure = 'change'),
            (SELECT count(DISTINCT (rater, turn)) FROM ratings),
            (SELECT count(*) FROM judgements JOIN labelled_texts USING (rater, item, purpose)
                WHERE label = shown_label)""",
        made.study,
    )
    assert gaps == [
        "(R1, before, 0.0, false, false, true)",
        "(R1, after, 0.0, false, false, true)",
        "(R2, before, -0.5, true, true, true)",
        "(R2, after, 0.0, false, true, true)",
    ]
    assert change == ["(all, 0.25, false)", "(coached, 0.5, true)", "(others, 0.0, true)"]
    assert (counted, labelled) == (8, 56)
    tab = server.http.get(f"{made.page}/fairness").text
    assert "−2.00" in tab
    assert "−2.00 to −2.00" not in tab
    assert "Example" not in tab


def test_the_open_link_leads_to_no_lesson(server, judged):
    address = httpx.URL(judged[0].link).path
    assert server.http.get(f"{address}/lesson").status_code == 404


def test_withdrawing_erases_the_gaps(server, judged):
    made, _, swayed, _ = judged
    swayed.post("/withdraw")
    tables = ("labelled_texts", "fairness_notices", "fairness_gaps")
    query = " UNION ".join(f"SELECT rater FROM {table}" for table in tables)
    left = server.sql(f"{query} UNION SELECT whom FROM fairness_summary ORDER BY 1", made.study)
    assert left == [["R1"], ["all"], ["others"]]


def test_whoever_saw_a_label_is_told_when_the_round_closes(server):
    made = fair_round(server)
    judge = Judge(server, made)
    judge.rate(turns=5)
    server.http.patch(made.api, json={"is_open": False}).raise_for_status()
    assert "chance gave each label" in judge.page()
