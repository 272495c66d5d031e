import pytest
from hypothesis import settings

from tests.support.models import installed_models
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shelf():
    return installed_models()


@pytest.fixture(scope="session")
def server(tmp_path_factory, shelf):
    """Shared, so a test must not stop it or count on what else it holds."""
    with Server(tmp_path_factory.mktemp("shared") / "data", shelf.root) as running:
        yield running


@pytest.fixture
def own_server(tmp_path, shelf):
    limits = {"FOREWORD_ERASE_AFTER_SECONDS": "0.2", "FOREWORD_QUERY_SECONDS": "3"}
    with Server(tmp_path / "data", shelf.root, **limits) as running:
        yield running
