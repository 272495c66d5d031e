import os

import pytest
from hypothesis import HealthCheck, settings

from foreword_models.processes import lower_priority
from tests.support.hub import Hub
from tests.support.models import T5, installed_models
from tests.support.server import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SLOWEST_FIRST = (
    "tests/test_packaging.py",
    "tests/faults/",
    "tests/browser/",
    "tests/studies/",
    "tests/server/",
)
"""Workers take whole files in this order, so that none is left alone with a long one."""


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="With the long tests, and full counts.")


def pytest_configure():
    # Foreword runs queries and installations at low priority, where other tests would starve them.
    lower_priority()
    # The threads of PyTorch and of NumPy's BLAS spin while they wait for a core.
    os.environ["OMP_NUM_THREADS"] = "1"


def pytest_collection_modifyitems(config, items):
    if not config.getoption("full"):
        for item in items:
            if item.get_closest_marker("long"):
                item.add_marker(pytest.mark.skip(reason="Long. It runs with --full"))
    items.sort(key=lambda item: [not item.nodeid.startswith(start) for start in SLOWEST_FIRST])


@pytest.fixture(scope="session")
def shelf():
    return installed_models()


@pytest.fixture
def t5_hub(shelf):
    """It has T5 converted already, which is much quicker to install."""
    with Hub({T5: shelf.folder(T5)}) as hub:
        yield hub


@pytest.fixture(scope="session")
def lasting_server(tmp_path_factory, shelf):
    with Server(tmp_path_factory.mktemp("shared") / "data", shelf.root) as running:
        yield running


@pytest.fixture(scope="module")
def server(lasting_server):
    """Shared, so a test must not stop it or count on what else it holds.

    It learns from its documents, so those of other files go: which ran before is left to chance.
    """
    for document in lasting_server.http.get("/api/documents").raise_for_status().json():
        lasting_server.http.delete(f"/api/documents/{document['id']}").raise_for_status()
    return lasting_server


@pytest.fixture
def own_server(tmp_path, shelf):
    with Server(tmp_path / "data", shelf.root, FOREWORD_ERASE_AFTER_SECONDS="0.2") as running:
        yield running
