"""A study's own round: results follow its answers, and respect consent and withdrawal."""

import duckdb
import msgspec

from foreword.store.schema import bring_up_to_date
from foreword_studies.rating.results.analyses import ANALYSES
from foreword_studies.rating.results.material import Material
from foreword_studies.store import analysed, rounds
from tests.support.exports import download, everything_in, sql
from tests.support.raters import Rater
from tests.support.rating import add_round, contents_of
from tests.support.reports import Report
from tests.support.studies import Guest, add_study

SCALE = [{"name": "ease", "options": ["low", "middling", "high"]}]
SCORES = "SELECT ratings, score FROM item_scores ORDER BY ALL"


def rate_all(server, link, label, **form):
    rater = Rater(server, link, **form).read()
    state = rater.state()
    while "next" in state:
        marks = [{"criterion": "ease", "label": label}]
        state = rater.send(state["next"], marks=marks, comment="Aqqle remark").json()


def test_results_follow_answers_consent_and_withdrawal(server, tmp_path):
    tasks = {"one": {"prompt": "Describe a river."}}
    study = add_study(server, design={"kind": "between"}, tasks=tasks)
    agreeing = Guest(server, study).consent("publication").enter().write("Agreed wxyz words")
    leaver = Guest(server, study).consent().enter().write("Unpublishable vwxy words")
    made = add_round(server, study=study, order={"outputs": {}}, criteria=SCALE, repeat_share=0)
    rate_all(server, made.link, "1", first_language="Zzyzxian")
    assert server.sql(SCORES, study) == [[1, 1]] * 2
    rate_all(server, made.link, "3")
    assert server.sql(SCORES, study) == [[2, 2]] * 2

    report = Report(server.http.get(f"/api/studies/{study}/report").raise_for_status().content)
    assert "2 raters placed each text on a scale for ease" in report.text("ratings")
    assert "Ease: nothing is claimed" in report.text("ratings")

    returning = {"scheme": {"return_url": "https://example.org/?cc=PAYME"}}
    server.http.patch(made.api, json=returning).raise_for_status()
    public = download(server, study, tmp_path, public=True, formats="duckdb")
    rated = "SELECT participant_id, text, number FROM ratings JOIN segments USING (document_id)"
    assert sorted(sql(public, rated)) == [("A1", "Agreed wxyz words", n) for n in (1, 3)]
    assert sql(public, "SELECT DISTINCT year(answered_at), count(*) OVER () FROM judgements") == [
        (2000, 2)
    ]
    listed = sql(public, "SELECT table_name FROM information_schema.tables")
    assert ("ratings",) in listed
    assert not [name for (name,) in listed if name.startswith("considers")]
    published = everything_in(public)
    for secret in ("Unpublishable", "Aqqle", "Zzyzxian", "PAYME", made.id, agreeing.id, leaver.id):
        assert secret not in published

    leaver.http.post(f"{leaver.link}/withdraw").raise_for_status()
    assert not server.holds("Unpublishable vwxy")
    assert server.sql(SCORES, study) == [[2, 2]]


def test_what_was_read_before_an_erasure_is_not_stored_after_it():
    analysis, contents = ANALYSES[0], contents_of()
    id = contents.round.id
    with duckdb.connect() as db:
        bring_up_to_date(db)
        rounds.add(db, contents)
        for is_erased in (True, False):
            assert analysed.due(db, analysis, None) == [id]
            analysed.claim(db, analysis, id)
            material, stamp, _ = analysed.read(db, analysis, id)
            assert msgspec.json.decode(material, type=Material).items == contents.items
            if is_erased:
                analysed.forget(db)
            assert analysed.store(db, analysis, id, stamp, {}) != is_erased
        assert analysed.due(db, analysis, None) == []
