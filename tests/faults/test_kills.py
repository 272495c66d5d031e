"""A few SIGKILLs, or with --full one of each kind. `python run.py benchmark kills` makes 100."""

import random
import shutil
import sys

import duckdb
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Sends signals")


def test_no_kill_loses_or_doubles_an_acknowledged_event_and_either_would_be_seen(tmp_path, request):
    from tests.faults.kills import MOMENTS, Ordeal

    with Ordeal(tmp_path, random.Random(1)) as server:
        for moment in MOMENTS if request.config.getoption("full") else ("checkpoint", "swapping"):
            server.live_until(moment)
        server.check()

        server.stop()
        with duckdb.connect(server.data / "foreword.duckdb") as db:
            db.execute("INSERT INTO events FROM events WHERE seq = 1")
        shutil.rmtree(server.data / "snapshots")  # They take only later ids.
        with pytest.raises(AssertionError, match="not what was sent"):
            server.check()

        typist = server.typists[0]
        typist.press()
        typist.listen(120)
        server.kill()
        typist.disconnect()
        (server.data / "foreword.duckdb.wal").unlink()
        with pytest.raises(AssertionError, match="Lost: 3 events"):
            server.check()
