"""`foreword study simulate`, against a real server."""

import socket
import subprocess

import pytest

from tests.support.models import SMOLLM, T5
from tests.support.server import eventually
from tests.support.studies import Guest, add_study

TEXT = "The river runs past the mill. Nobody has crossed it since the bridge fell."
FRENCH = {"source_lang": "en", "target_lang": "fr"}


def simulate(server, study, *options):
    done = server.cli("study", "simulate", study, *options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def assert_coherent(server, study):
    """On the virtual clock, and with texts that replay."""
    faults = server.sql(
        """WITH timed AS (
            SELECT events.*, happened_at, began_at, ended_at FROM events
            JOIN event_times USING (id) JOIN task_runs ON task_runs.document_id = events.document_id
            WHERE seq IS NOT NULL
        )
        SELECT 'event', type FROM timed
        WHERE type = 'late' OR origins LIKE '%u%' OR happened_at IS NULL
            OR epoch_ms(received_at) - epoch_ms(happened_at) NOT BETWEEN -1 AND 51
            OR happened_at NOT BETWEEN began_at AND ended_at
        UNION ALL SELECT 'shown', timed.text FROM timed
        JOIN suggestions ON suggestion = suggestions.id
        WHERE type = 'shown' AND happened_at < made_at - INTERVAL 1 MILLISECOND
        UNION ALL SELECT 'answer', answers.text FROM answers JOIN events USING (document_id, seq)
        WHERE abs(epoch_ms(sent_at) - epoch_ms(received_at) - latency_ms) > 1
        UNION ALL SELECT 'step', kind FROM steps WHERE ended_at < began_at + INTERVAL 1 SECOND""",
        study,
    )
    assert faults == []
    rows = server.sql(
        """SELECT any_value(segments.text),
            list((start_offset, end_offset, events.text) ORDER BY events.id)
        FROM events
        JOIN segments ON (events.document_id, segment) = (segments.document_id, segments.id)
        WHERE type IN ('edit', 'accept', 'import') GROUP BY events.document_id, segment""",
        study,
    )
    assert rows
    for final, changes in rows:
        text = ""
        for start, end, new in changes:
            text = text[:start] + new + text[end:]
        assert text == final


def test_leavers_cells_are_refilled_and_every_kind_of_step_is_done(server):
    check = {"name": "check", "kind": "likert", "text": "Pick 2.", "expect": 2}
    age = {"name": "age", "kind": "number", "text": "Age?", "qualify": {"min": 18}}
    study = add_study(
        server,
        consent={"text": "We listen.", "audio": "required"},
        recruitment={"at_once": 2},
        questionnaires={"first": {"items": [check, age]}},
        exclusions={"failed_checks": 1},
        tasks={
            "one": {"prompt": "A river.", "reference": TEXT, "min_minutes": 30, "max_words": 8},
            "two": {"prompt": "A hill.", "reference": TEXT * 3, "minutes": 0.2},
        },
        steps=[
            {"kind": "questionnaire", "name": "first"},
            {"kind": "instructions", "text": "Write."},
            {"kind": "tasks", "break_minutes": 60, "review": True},
            {"kind": "interview", "questions": ["How was it?"]},
        ],
    )
    printed = simulate(server, study, "--participants", "4", "--dropout", "0.5", "--at-once", "3")
    assert "Simulated people" in printed
    assert server.sql(
        """SELECT status, count(*), count(DISTINCT cell), count(excluded) FROM participants
        WHERE simulated GROUP BY 1 ORDER BY 1""",
        study,
    )[1:] == [["finished", 4, 4, 0]]
    assert server.sql(
        """SELECT task, condition, count(*), bool_and(timed_out),
            min(epoch(assignments.ended_at - began_at))::INTEGER >= 1800,
            (SELECT count(*) FROM participants WHERE status = 'abandoned')
        FROM assignments JOIN participants ON id = participant_id
        WHERE status = 'finished' GROUP BY 1, 2 ORDER BY 1, 2""",
        study,
    ) == [[task, c, 2, task == "two", task == "one", 2] for task in ("one", "two") for c in "ab"]
    assert_coherent(server, study)


def test_a_models_translation_is_typed_in_each_mode_through_another_address(server):
    everyday = server.sql("SELECT count(*) FROM documents")
    conditions = {
        "edit": {"mode": "post-edit", "wait_ms": 60_000},
        "grey": {"mode": "suggest", "scope": "sentence"},
    }
    source = {"source": "The house is small and the garden is very green."} | FRENCH
    study = add_study(
        server, assist={"model": T5}, conditions=conditions, tasks={"one": source, "two": source}
    )
    simulate(server, study, "--participants", "1", "--url", server.url, "--persona", "trusting")
    assert server.sql(
        """SELECT condition, any_value(cause), min(happened_at - began_at) > INTERVAL 1 MINUTE
        FROM events JOIN event_times USING (id, document_id) JOIN assignments USING (document_id)
        WHERE type = 'accept' GROUP BY 1 ORDER BY 1""",
        study,
    ) == [["edit", "draft", True], ["grey", "take", False]]
    assert server.sql("SELECT count(*) FROM documents") == everyday
    assert_coherent(server, study)


@pytest.mark.parametrize("design", [{"switch": "hand"}, {"switch": "timer", "switch_minutes": 0.4}])
@pytest.mark.long
def test_a_wizard_takes_turns_with_no_help_within_a_task(server, design):
    wizard = {"wizard": True, "model": SMOLLM, "script": [f"Line {n} is here." for n in range(3)]}
    study = add_study(
        server,
        design={"kind": "within"} | design,
        conditions={"a": {"mode": "off"}, "oz": wizard},
        tasks={"one": {"prompt": "A river.", "reference": " ".join([TEXT] * 4)}},
    )
    simulate(server, study, "--participants", "1", "--persona", "trusting")
    assert server.sql(
        """SELECT condition, bool_or(type = 'edit'), bool_or(origins LIKE 'w%')
        FROM events JOIN event_conditions USING (id) GROUP BY 1 ORDER BY 1""",
        study,
    ) == [["a", True, False], ["oz", True, True]]


def test_a_model_writes_within_the_limits_and_sentences_are_asked_for(server):
    helped = {"model": SMOLLM, "mode": "on-demand", "tools": ["sentences"], "continuations": 1}
    task = {"prompt": "Describe a river.", "text": "It is wide.", "min_words": 12, "max_words": 25}
    task["reference"] = "Nobody can swim across."
    study = add_study(
        server, design={"kind": "between"}, conditions={"a": helped}, tasks={"t": task}
    )
    simulate(server, study, "--participants", "1", "--persona", "trusting", "--seed", "2")
    [[text, asked]] = server.sql(
        "SELECT text, (SELECT min(end_offset) FROM events WHERE type = 'propose') FROM segments",
        study,
    )
    assert text.startswith("It is wide. ")
    assert 12 <= len(text.split()) <= 25
    assert asked == len("It is wide. ")


def test_the_overview_starts_a_rehearsal_and_erases_only_its_people(server):
    tasks = {name: {"prompt": "A hill.", "reference": "Simulated words."} for name in ("x", "y")}
    study = add_study(server, tasks=tasks)
    Guest(server, study).consent().write("A person's words.")
    path = f"/studies/{study}/rehearsal"
    assert server.http.post(path, data={"participants": 1001}).status_code == 400
    assert "Rehearsing" in server.http.post(path, data={"participants": 1}).text
    eventually(lambda: "Rehearsing" not in server.http.get(path).text, 120)
    assert "Simulated people" in server.http.get(path).text
    server.http.delete(f"/api{path}").raise_for_status()
    assert server.sql("SELECT text FROM segments", study) == [["A person's words."]]
    assert not server.holds("Finished 1 of 1", f"studies/{study}")


def test_a_failure_names_its_cause(server):
    def failure(study, *options, **environment):
        command = [*server.command, "study", "simulate", study, "--participants", "1", *options]
        done = subprocess.run(command, env=server.environment | environment, capture_output=True)
        assert done.returncode == 1
        assert b"Traceback" not in done.stderr
        return done.stderr.decode()

    task = {"source": "Yes. No. Perhaps.", "reference": "Oui.\nNon.\nBof.", "min_words": 9} | FRENCH
    study = add_study(server, tasks={"one": task, "two": task})
    assert "Please write at least 9 words" in failure(study)
    assert server.sql("SELECT status FROM participants", study) == [["abandoned"]]
    assert "FOREWORD_TOKEN" in failure(study, "--url", server.url, FOREWORD_TOKEN="")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"{address} cannot be reached" in failure(study, "--url", address)
