"""Whatever happens, in whatever order, no live version has learned from what is gone."""

import json
from random import Random

import duckdb
import pytest

from foreword.clock import real_now
from foreword.store import documents, learning, projects, trained, training_consents
from foreword.store.schema import bring_up_to_date
from foreword.text.document import Document
from foreword.text.segment import Segment
from foreword.trained.records import Scope, Version
from foreword_models.assist import Assist
from foreword_models.policy.calibration import STARTING_FILE, Calibration


@pytest.mark.parametrize("seed", range(3))
def test_a_version_lives_just_as_long_as_its_text_and_the_consent_for_it(seed):
    chance, db = Random(seed), duckdb.connect(config={"threads": "1"})
    bring_up_to_date(db)
    owners = {projects.find_or_create(db, who, name).id: who for who in "ab" for name in "xy"}
    texts, given, live, ended = {}, set(), {}, 0

    def end(is_hit):
        nonlocal live, ended
        left = {name: each for name, each in live.items() if not is_hit(*each)}
        live, ended = left, ended + len(live) - len(left)

    for step in range(60):
        project, owner = chance.choice(list(owners.items()))
        own = {id for id in texts if texts[id] == project}
        match chance.choice(
            ["write", "write", "train", "train", "give", "back", "delete", "erase"]
        ):
            case "write":
                new = Document(f"d{step}", "writing", "", None, None, Assist(), {0: Segment(0)})
                new.project_id = texts[new.id] = project
                documents.create(db, owner, new, b"")
            case "train":
                scope = chance.choice([Scope("team", "", owner), Scope("project", project, owner)])
                version = Version(f"v{step}", *scope[:3], "", "base", "", None, {}, real_now())
                due = {id for id in texts if texts[id] in given} if scope.kind == "team" else own
                assert set(trained.begin(db, version, scope, ()).documents) == due
                live[version.name] = (scope.kind, due)
            case "give":
                training_consents.give(db, owner, project)
                given.add(project)
            case "back":
                training_consents.withdraw(db, owner, project)
                given.discard(project)
                end(lambda kind, learned, own=own: kind == "team" and learned & own)
            case "erase":
                learning.erase_item(db, project, step)
                end(lambda _, learned, own=own: learned & own)
            case "delete" if own:
                documents.delete(db, doomed := min(own))
                del texts[doomed]
                end(lambda _, learned, doomed=doomed: doomed in learned)
        assert {each.name for each in trained.load(db).versions if each.has_files} == set(live)
    assert ended
    assert live


def test_a_version_starts_its_calibration_as_its_base_does():
    for base, fitted in json.loads(STARTING_FILE.read_bytes()).items():
        kind = fitted["kind"]
        assert Calibration.starting("trained/any", kind) == Calibration.starting(base, kind)
