"""A lone writer's server does not pay for the studies."""

import re
import subprocess
import sys

from litestar import Router

from foreword.extension import extension
from tests.support.routes import ROUTES

STARTING = """
import sys
from unittest.mock import Mock
import foreword.serve, foreword_studies.participation.studies
foreword.serve.LateRoutes(foreword.serve.create_app(Mock(has_team=False)), at_once=False)
print(*sys.modules)
"""


def test_each_group_is_loaded_by_all_of_its_own_paths_and_by_no_other():
    for paths, load in extension().routes.items():
        own = {route.path for route in Router("/", route_handlers=load()).routes}
        assert {path for _, path in ROUTES if re.match(paths, path)} == own


def test_starting_loads_no_page_of_rating_or_coding():
    loaded = subprocess.check_output([sys.executable, "-c", STARTING], text=True).split()
    assert "foreword.web.editor" in loaded
    assert not [it for it in loaded if re.match(r"foreword_studies\.(web|coding|.*routes)", it)]
