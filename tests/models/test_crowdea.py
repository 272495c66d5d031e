"""CrowDEA against its authors' results, and against its own definition."""

import numpy as np
import pytest

from foreword_models.aggregation.crowdea import ALPHA, Votes, _Objective, fit
from foreword_models.aggregation.viewpoints import shortlist
from tests.benchmarks.viewpoints import CROWDEA, ndcg, published


@pytest.mark.skipif(not CROWDEA.is_dir(), reason="shared/data is missing")
@pytest.mark.parametrize(
    ("name", "figure", "top"),
    [("olympic", 0.935914, [26, 37, 35, 21, 19]), ("meeting", 0.876804, [45, 52, 33, 72, 24])],
)
def test_the_published_results_are_reproduced(name, figure, top):
    pairs, ratings, theirs = published(name)
    assert round(ndcg(theirs.positions, ratings), 6) == figure
    assert np.argsort(-theirs.priorities)[:5].tolist() == top
    ours = fit(Votes.of(*pairs.T))
    assert ndcg(ours.positions, ratings) == pytest.approx(figure, abs=0.012)
    assert np.corrcoef(ours.priorities, theirs.priorities)[0, 1] > 0.65


def triples(seed, items=5, raters=3, count=60):
    random = np.random.default_rng(seed)
    return [(*random.permutation(items)[:2], random.integers(raters)) for _ in range(count)]


def defined_loss(votes, x, w, v):
    misfit = np.mean([max(0, 1 - w[k] @ (x[i] - x[j])) for i, j, k in votes])
    pairs = [(i, j) for i in range(len(x)) for j in range(len(x)) if i != j]
    return misfit + ALPHA * np.mean([max(0, 1 - v[i] @ (x[i] - x[j])) for i, j in pairs])


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_fit_keeps_its_constraints_and_reports_the_defined_loss(dimensions):
    votes = triples(dimensions)
    fitted = fit(Votes.of(*np.transpose(votes)), dimensions)
    x, w, v, loss = fitted
    assert min(x.min(), w.min(), v.min()) >= 0
    assert np.linalg.norm(np.vstack([w, v]), axis=1) == pytest.approx(1, abs=1e-5)
    assert loss == pytest.approx(defined_loss(votes, x, w, v), abs=1e-5)
    assert fitted.priorities == pytest.approx([(v[i] * (x[i] - x)).sum() for i in range(5)])
    assert np.array_equal(fit(Votes.of(*np.transpose(votes[::-1])), dimensions).positions, x)


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_is_the_slope_of_the_defined_loss(seed):
    votes, point = triples(seed), np.random.default_rng(seed).uniform(0, 2, (13, 2))
    parts = np.split(point.T[:, :, None], [5, 8], axis=1)
    found = _Objective(Votes.of(*np.transpose(votes))).gradient(*parts)[:, :, 0].T
    here = defined_loss(votes, *np.split(point, [5, 8]))
    nudged = [point + 1e-7 * step.reshape(13, 2) for step in np.eye(26)]
    slopes = [(defined_loss(votes, *np.split(each, [5, 8])) - here) / 1e-7 for each in nudged]
    assert found.ravel() == pytest.approx(slopes, abs=1e-5)


def test_every_viewpoints_best_is_listed_before_the_highest_scores():
    assert shortlist([7, 0], np.arange(12.0)) == [7, 0, 11, 10, 9]
    assert shortlist([2, 0, 1], np.arange(4.0)) == [2, 0, 1]
    assert shortlist([], np.arange(2.0)) == [1]
