"""Uploading ratings, the Results tab and its downloads, and the ratings in a report."""

import csv
import io

import pytest

from foreword.spreadsheets import to_csv
from foreword_studies.rating.results.downloads import DOWNLOADS
from tests.support.rating import add_round
from tests.support.reports import Report, numbers
from tests.support.results import as_file, ask_all, planted, send, upload

WORDS = ["=1+1", "<b>très</b>; “bon”", "NA"]


@pytest.fixture(scope="module")
def rounds(server):
    better = upload(server, as_file(*planted(0, 1, authors=16)), kind="scales", title="Better")
    fields = {"study": better.study, "kind": "scales"}
    return better, upload(server, as_file(*planted(0, 0, authors=16)), title="Alike", **fields)


def test_the_report_finds_a_planted_effect_and_names_no_rater_or_text(server, rounds):
    content = server.http.get(f"/api/studies/{rounds[0].study}/report").raise_for_status().text
    report = Report(content)
    better, alike = report.page.xpath("//p[@class='claim']/span[starts-with(., 'Rating:')]/text()")
    assert "points higher with b than with a" in better
    assert "no clear difference" in alike
    for said, truth in ((better, 1), (alike, 0)):
        low, high = numbers(said.partition("95% CI")[2])[:2]
        assert low < truth < high
    assert "8 raters placed each text on a scale" in report.text("ratings")
    assert "rating-differences" in report.code("sql")
    assert "Rated words" not in content
    assert "R3" not in content


def test_the_page_leads_with_the_answer_and_calls_no_posterior_calibrated(server, rounds):
    page = Report(server.http.get(f"{rounds[0].page}/answer").raise_for_status().text)
    assert "points higher with b than with a" in page.text("answer")
    assert "Rated words" in page.text("ambiguous")
    asked = {"method": "dawid-skene", "first_item": 10}
    page = Report(server.http.get(f"{rounds[0].page}/details", params=asked).text)
    assert "uncalibrated posterior" in page.text("ambiguous")
    assert "11 to 20 of" in page.text("ambiguous")
    for bad in ({"method": "x"}, {"first_item": -1}, {"criterion": "x"}):
        assert server.http.get(f"{rounds[0].page}/details", params=bad).is_client_error


def test_a_round_that_nobody_has_joined_says_so(server):
    made = add_round(server, "mqm")
    page = server.http.get(f"{made.page}/results/answer").raise_for_status().text
    assert "No rating counts yet" in page


def test_every_download_is_a_query_that_runs(server, rounds):
    made = rounds[0]
    counts = {
        name: f"SELECT count(*) FROM ({it.sql(made.id, 'glad')})" for name, it in DOWNLOADS.items()
    }
    found = vars(ask_all(server, made.study, **counts))
    assert {name for name, [[rows]] in found.items() if not rows} == {"strengths", "errors"}
    assert found["labels"] == found["items"] == [[128]]


def test_labels_in_any_words_stay_text_on_the_page_and_in_a_spreadsheet(server):
    rows = [(f"@{n}", worker, word) for n, word in enumerate(WORDS) for worker in ("<i>", "y")]
    made = upload(server, to_csv([("task", "worker", "label"), *rows, ("@1", "z", "NA")]))
    page = server.http.get(f"{made.page}/answer").raise_for_status().text
    assert "&lt;b&gt;très" in page
    assert "<i>" not in page
    assert "a majority settles 3 of 3 items" in page
    table = server.http.get(f"/api{made.page}/labels").raise_for_status().content
    _, *found = (row[:2] for row in csv.reader(io.StringIO(table.decode("utf-8-sig"))))
    assert found == [["'@0", "'=1+1"], ["'@1", WORDS[1]], ["'@2", "NA"]]


@pytest.mark.parametrize(
    ("data", "fields", "cause"),
    [
        ("task,label\n1,x", {}, "no column called worker"),
        ("task,worker,label\n1,a,good", {"kind": "scales"}, "“good” is not one"),
        ("task,worker,label\n1,a,x", {"truth": "task,label\n2,x"}, "none of the file's tasks"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_no_study(server, data, fields, cause):
    before = server.http.get("/api/studies").json()
    response = send(server, data, **fields)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert server.http.get("/api/studies").json() == before
