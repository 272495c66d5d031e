"""Makes the data folder of a format version, with the real code of that version.

    python -m tests.backups.make_format            # this working tree's
    python -m tests.backups.make_format COMMIT     # an earlier one's

Run it when a migration is added. Never make a released version's folder again.
"""

import io
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import click

from tests.support.accounts import member
from tests.support.aloud import Speaker, add_aloud_study
from tests.support.client import Client
from tests.support.raters import Rater
from tests.support.rating import add_round
from tests.support.server import Server
from tests.support.sounds import silence

ROOT, FORMATS = Path(__file__).parents[2], Path(__file__).with_name("formats")
PACKAGES = ("server", "models", "studies", "frontend")
RUNS = [
    ("imported", "Notes. "),
    ("human", "The café by the river 🌉 "),
    ("pasted", "opens at nine, "),
    ("unverified", "they say."),
]
SOURCE, TARGET = "The bridge is closed.", "Le pont est fermé."
MEMORY = """<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en"><seg>The gate is open.</seg></tuv>
<tuv xml:lang="fr"><seg>La porte est ouverte.</seg></tuv></tu></body></tmx>"""
COLLEAGUES_TEXT, PARTICIPANTS_TEXT = "A colleague's own page.", "The river is slow here."
EVENTS = "SELECT id, document_id, seq, type, text, origins FROM events ORDER BY id"


def sound():
    saw = silence(0.25)
    saw[::40] = 0.5
    return saw


def fill(server, version, studies_version):
    """Returns what a test must know to find it all again."""
    facts = {"draft": server.create(text=RUNS[0][1], mode="off")}
    with Client(server, facts["draft"]) as client:
        client.edit(7, RUNS[1][1] + "x")
        client.edit(end := 7 + len(RUNS[1][1]), "", end + 1, cause="delete")
        client.edit(end, RUNS[2][1], cause="paste")
        client.accept(end + len(RUNS[2][1]), RUNS[3][1], "never-made")
        client.acknowledged()
        facts |= {"client": client.id, "seq": client.seq}
    facts["job"] = server.create([SOURCE], mode="off")
    with Client(server, facts["job"]) as client:
        client.translate(0, TARGET)
        client.acknowledged()
    if version >= 2:
        facts["memory"] = server.imported("memory.tmx", MEMORY, "memories")
        facts["file"] = server.imported(
            "sign.txt", SOURCE, source_lang="en", target_lang="fr", assist={"mode": "off"}
        )
    if version >= 3:
        server.http.post("/api/rules", json={"never": "utilise"}).raise_for_status()
    if version >= 4:
        colleague = member(server, "experimenter", "Colleague")
        facts["colleagues_draft"] = colleague.draft(COLLEAGUES_TEXT)
        facts["colleagues_token"] = colleague.ask("POST", "/api/tokens", name="Script")["token"]
        facts["study"] = add_aloud_study(
            server, speech={"transcribe": False}, name="river", retention_days=36_500
        )
        speaker = Speaker(server, facts["study"]).begin().say(sound())
        speaker.client.edit(0, PARTICIPANTS_TEXT)
        speaker.finish()
        facts |= {"participant": speaker.id, "participants_link": speaker.link}
        facts["study_events"] = server.sql(EVENTS, facts["study"])
    if studies_version >= 2:
        rater = Rater(server, add_round(server, study=facts["study"]).link).read()
        rater.choose(rater.state()["next"])
    return facts | {"events": server.sql(EVENTS)}


def pack(data, facts, path):
    def anonymous(entry):
        return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    (data.parent / "facts.json").write_text(json.dumps(facts))
    for snapshots in list(data.rglob("snapshots")):
        shutil.rmtree(snapshots)
    for file in filter(Path.is_file, data.rglob("*")):
        held = file.read_bytes()
        assert not any(os.fsencode(it) in held for it in (data.parent, ROOT)), f"{file} has a path"
    with tarfile.open(path, "w:xz") as archive:
        for name in ("facts.json", "data"):
            archive.add(data.parent / name, name, filter=anonymous)


@click.command(help=__doc__)
@click.argument("commit", required=False)
def main(commit):
    with tempfile.TemporaryDirectory() as name:
        scratch, code = Path(name), ROOT
        if commit:
            tree = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            with tarfile.open(fileobj=io.BytesIO(tree)) as archive:
                archive.extractall(code := scratch / "code", filter="data")
            (code / "frontend/foreword_frontend/static").mkdir(exist_ok=True)
        versions = [len(list(code.glob(f"{it}/*/store/migrations/*"))) for it in PACKAGES[::2]]
        path = os.pathsep.join(str(code / package) for package in PACKAGES)
        with Server(scratch / "data", scratch / "models", PYTHONPATH=path) as server:
            facts = fill(server, *versions)
        pack(server.data, facts, made := FORMATS / "{}.{}.tar.xz".format(*versions))
    click.echo(f"{made.relative_to(ROOT)}: {made.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
