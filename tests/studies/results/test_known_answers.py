"""Public ratings, uploaded as the page does it, against their published and computed answers."""

import csv
from math import log2

import pytest

from tests.benchmarks.texts import DATA
from tests.support.results import ask_all, upload

RATINGS = DATA / "ratings"
pytestmark = pytest.mark.skipif(not RATINGS.is_dir(), reason="shared/data is missing")
TED = {
    "ref": 0.91,
    "Facebook-AI": 1.06,
    "Online-W": 1.12,
    "VolcTrans-AT": 1.24,
    "Nemo": 2.14,
    "metricsystem3": 1.44,
    "VolcTrans-GLAT": 1.49,
    "HuaweiTSC": 1.50,
    "metricsystem1": 1.63,
    "metricsystem2": 1.69,
    "metricsystem5": 1.72,
    "UEdin": 1.77,
    "metricsystem4": 1.78,
    "eTranslation": 1.96,
}


@pytest.fixture(scope="module")
def found(server):
    def add(name, *truth, **fields):
        files = ((RATINGS / f"{each}.csv").read_bytes() for each in (name, *truth))
        return upload(server, *files, **fields)

    birds = add("bluebirds/labels", "bluebirds/truth")
    patients = add("anaesthesia/labels", study=birds.study)
    observers = add("krippendorff/four_observers", study=birds.study, kind="scales")
    ted = add("mqm/ted_ende_errors", study=birds.study)
    wmt = add("mqm/wmt23_ende_3raters_errors", study=birds.study)
    logos = add("crowdea/olympic_pairs", study=birds.study)
    alphas = "SELECT criterion, level, alpha FROM round_agreement WHERE round_id = '{}'"
    scores = (
        "SELECT system, score FROM system_scores WHERE round_id = '{}' AND criterion = 'penalty'"
    )
    return ask_all(
        server,
        birds.study,
        birds=f"SELECT method, correct FROM label_methods WHERE round_id = '{birds.id}'",
        birds_alpha=alphas.format(birds.id),
        patients=f"""SELECT name::INTEGER, label, share
            FROM item_labels JOIN rating_items USING (round_id, item)
            WHERE round_id = '{patients.id}' AND method = 'dawid-skene'""",
        observers=alphas.format(observers.id),
        ted=scores.format(ted.id),
        wmt=scores.format(wmt.id),
        wmt_alphas=alphas.format(wmt.id),
        logos=f"""SELECT -strength, name FROM item_strengths
            JOIN rating_items USING (round_id, item) WHERE round_id = '{logos.id}'""",
    )


def test_bluebirds(found):
    correct = dict(found.birds)
    assert (correct["majority"], correct["soft"]) == (82, 82)
    assert (correct["dawid-skene"], correct["glad"]) == (
        pytest.approx(97, abs=2),
        pytest.approx(78, abs=2),
    )
    assert found.birds_alpha == [["label", "nominal", pytest.approx(0.1255, abs=5e-5)]]


def test_anaesthesia(found):
    classes = "".join(label for _, label, _ in found.patients)
    assert classes == "142222132243121111222222112111131224233111212"
    assert [found.patients[n - 1][2] for n in (35, 38, 7)] == pytest.approx(
        [0.948, 0.979, 0.981], abs=0.01
    )


def test_krippendorffs_example(found):
    published = {"nominal": 0.743, "ordinal": 0.815, "interval": 0.849, "ratio": 0.797}
    assert {level: round(alpha, 3) for _, level, alpha in found.observers} == published


def test_mqm(found):
    assert dict(found.ted) == pytest.approx(TED, abs=0.01)
    ranked = sorted((round(score, 3), system) for system, score in found.wmt)
    assert (ranked[0], ranked[-1]) == ((2.719, "ONLINE-W"), (10.384, "NLLB_MBR_BLEU"))
    assert [round(alpha, 4) for *_, alpha in found.wmt_alphas] == [0.5385, 0.6345]


def test_bradley_terry_has_the_published_ndcg(found):
    with (RATINGS / "crowdea/olympic_viewpoint_ratings.csv").open() as file:
        stars = {row.pop("item"): list(map(float, row.values())) for row in csv.DictReader(file)}

    def gain(values):
        return sum(value / log2(rank + 2) for rank, value in enumerate(values[:5]))

    views = list(zip(*(stars[name] for _, name in found.logos), strict=True))
    ndcg = sum(gain(view) / gain(sorted(view, reverse=True)) for view in views) / len(views)
    assert ndcg == pytest.approx(0.925774, abs=1e-6)
