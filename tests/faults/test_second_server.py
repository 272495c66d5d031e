import subprocess

from tests.support.client import Client
from tests.support.server import PATIENCE_SECONDS


def test_a_second_server_on_the_folder_is_refused_and_disturbs_nothing(server, tmp_path):
    document = server.create(mode="off")
    (tmp_path / "other name").symlink_to(server.data)
    with Client(server, document) as client:
        client.edit(0, "Before")
        notice = (server.data / "server.json").read_bytes()
        for folder, port in ((server.data, server.port), (tmp_path / "other name", 0)):
            second = subprocess.run(
                [*server.command, "serve", "--port", str(port)],
                env=server.environment | {"FOREWORD_DATA": str(folder)},
                capture_output=True,
                text=True,
                timeout=PATIENCE_SECONDS,
            )
            assert (second.returncode, second.stdout) == (1, "")
            assert "Another Foreword is using" in second.stderr
            assert "Traceback" not in second.stderr
        assert (server.data / "server.json").read_bytes() == notice
        client.edit(6, " and after")
        client.acknowledged()
    assert server.runs(document) == [("human", "Before and after")]
