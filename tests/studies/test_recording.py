"""What the server does with a recorder's chunks, and the transcript that comes of them."""

import io
import os
import re
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword_models.processes import lowest_priority
from foreword_models.speech import SAMPLE_RATE
from foreword_studies.speech import tape
from foreword_studies.speech.transcripts import _progress
from tests.support.aloud import Speaker, add_aloud_study
from tests.support.models import SMOLLM, installed_models
from tests.support.server import Server, eventually
from tests.support.sounds import WHISPER, room, silence, speech, to_pcm
from tests.support.studies import Guest, study_file

INTERVIEW = {"kind": "interview", "questions": ["What helped?", "What did not?"]}


@pytest.fixture(scope="module")
def untranscribed(server):
    return add_aloud_study(server, "optional", [INTERVIEW], {"transcribe": False})


def sound_of(response):
    with wave.open(io.BytesIO(response.raise_for_status().content)) as file:
        assert (file.getnchannels(), file.getframerate()) == (1, SAMPLE_RATE)
        return file.readframes(file.getnframes())


@settings(max_examples=15)
@given(st.floats(-0.01, 0.01), st.lists(st.sampled_from([0, 0, 0.03, 0.4]), min_size=30))
def test_a_tape_keeps_time_whatever_the_drift_and_the_stalls(drift, stalls):
    pcm, length, second = to_pcm(room(2)), 0, 0
    for stall in stalls:
        second += stall
        fitted = tape.fit(pcm, round(second * SAMPLE_RATE) - length)
        assert len(fitted.pcm) == len(pcm) + 2 * (fitted.padded - fitted.trimmed)
        assert abs((length + fitted.padded - fitted.trimmed) / SAMPLE_RATE - second) < 0.061
        length += len(fitted.pcm) // 2
        second += 2 * (1 + drift)


def test_a_tape_that_is_ahead_loses_silence_and_not_speech():
    pcm = to_pcm(speech()[2 * SAMPLE_RATE : 5 * SAMPLE_RATE])
    fitted = tape.fit(pcm, -3000)
    assert fitted.trimmed == 3000
    assert fitted.pcm.replace(b"\0", b"") == pcm.replace(b"\0", b"")


def test_each_chunk_lands_once_at_its_time_and_can_be_sought(server, untranscribed):
    speaker, (a, b, c) = Speaker(server, untranscribed).begin(), np.split(room(3), 3)
    for chunk in [(a, 0, 0), (a, 0, 0), (b, 1, 1.02), (a, 0, 0), (c, 2, 2.5), (a, 3, 600)]:
        assert speaker.upload(*chunk).status_code == 204
    speaker.finish().upload(b, 0, -1, client="earlier-tab").raise_for_status()
    assert speaker.upload(b, 0, 900, client="forgotten-tab").status_code == 403

    url = f"{speaker.api}/recordings"
    whole = server.http.get(f"{url}/1")
    assert sound_of(whole) == to_pcm(np.concatenate([a, b, silence(0.5), c]))
    assert sound_of(speaker.http.get(f"{speaker.link}/recordings/3")) == to_pcm(b)
    query = f"""SELECT epoch_ms(began_at) - {speaker.began_ms}, padded FROM recordings
        WHERE participant_id = '{speaker.id}' ORDER BY recording"""
    assert server.sql(query, untranscribed) == [[0, 8000], [600_000, 0], [-1000, 0]]
    for asked, part in (("0-1", slice(2)), ("40-", slice(40, None)), ("-9", slice(-9, None))):
        response = server.http.get(f"{url}/1", headers={"Range": f"bytes={asked}"})
        assert (response.status_code, response.content) == (206, whole.content[part])
    assert server.http.get(f"{url}/1", headers={"Range": "bytes=999999-"}).status_code == 416
    assert [server.http.get(f"{url}/{number}").status_code for number in (0, 4)] == [404, 404]
    other = Guest(server, untranscribed).consent("audio")
    assert other.http.get(f"{other.link}/recordings/1").status_code == 404


def test_sound_is_refused_without_consent_outside_a_recorded_step_and_when_misshapen(
    server, untranscribed
):
    def status(guest, step, body=b"\0\0", **stamp):
        stamp = {"client": "tab", "number": 0, "at_ms": 1000 * time.time()} | stamp
        url = f"{guest.link}/steps/{step}/audio"
        return guest.http.post(url, params=stamp, content=body).status_code

    unwilling = Guest(server, untranscribed).consent().enter().complete()
    assert status(unwilling, 2) == 403
    willing = Guest(server, untranscribed).consent("audio").enter().complete()
    assert [status(willing, step) for step in (0, 1, 3, 99)] == [403] * 4
    wrong = [{"body": b"\0"}, {"body": b""}, {"at_ms": "nan"}, {"at_ms": 5}, {"number": -1}]
    assert [status(willing, 2, **each) for each in wrong] == [400] * 5
    assert status(willing, 2, bytes(400_000)) == 413
    asked = {"kind": "question", "number": 1, "at_ms": 1000 * time.time()}
    assert willing.http.post(f"{willing.link}/steps/2/marks", json=asked).status_code == 400
    for guest in (unwilling, willing):
        assert not (server.data / "studies" / untranscribed / "people" / guest.id).exists()
    assert status(willing, 2) == 204


def test_withdrawal_erases_sound_that_is_still_arriving(server, untranscribed):
    speaker = Speaker(server, untranscribed).begin().say(room(2))
    speaker.client.socket.close()
    with ThreadPoolExecutor(4) as pool:
        uploads = [pool.submit(speaker.upload, room(1), 0, 3, f"tab{n}") for n in range(12)]
        uploads[1].result()
        speaker.http.post(f"{speaker.link}/withdraw").raise_for_status()
    assert {upload.result().status_code for upload in uploads} <= {204, 404}
    assert not (server.data / "studies" / untranscribed / "people" / speaker.id).exists()
    query = f"SELECT count(*) FROM recordings WHERE participant_id = '{speaker.id}'"
    assert server.sql(query, untranscribed) == [[0]]


@pytest.mark.parametrize(
    ("keys", "said"),
    [({"model": SMOLLM}, "no speech model"), ({"language": "tlh"}, "cannot transcribe tlh")],
)
def test_a_model_or_language_that_will_not_do_is_refused_with_the_study(server, keys, said):
    installed_models(WHISPER)
    text = study_file(
        consent={"text": "We record.", "audio": "required"},
        steps=[{"kind": "tasks", "think_aloud": True}],
        speech={"model": WHISPER} | keys,
    )
    response = server.http.post("/api/studies", files={"file": ("study.toml", text)})
    assert response.status_code in (400, 422)
    assert said in response.text


@pytest.mark.long
def test_a_transcript_survives_a_kill_joins_to_events_is_corrected_and_is_erased(tmp_path):
    with Server(tmp_path / "data", installed_models(WHISPER).root) as server:
        study = add_aloud_study(server, steps=[INTERVIEW])
        speaker, sound = Speaker(server, study).begin(), np.concatenate([speech(), silence(25)])
        client = speaker.client
        client.send("clock", sent_t=1000, t=1000, server_ms=speaker.began_ms)
        for place, second in enumerate((2.9, 3.9, 5.8)):
            client.edit(place, "abc"[place], t=1000 + 1000 * second)

        # It begins while the task goes on.
        speaker.say(sound)
        eventually(lambda: server.sql("FROM transcript", study), 120)
        speaker.say(speech(), first=16).finish()
        speaker.action = speaker.page()["action"]
        asked = {"kind": "question", "number": 2, "at_ms": speaker.began_ms + 53_000}
        speaker.http.post(f"{speaker.action}/marks", json=asked).raise_for_status()
        speaker.say(speech(), first=25).complete()
        server.kill()
        server.start()
        eventually(lambda: not (server.data / "studies" / study / "transcribing").exists(), 120)

        query = f"""SELECT (epoch_ms(transcript_words.began_at) - {speaker.began_ms}) / 1000,
            question FROM transcript_words JOIN transcript USING (participant_id, recording, line)
            WHERE word = 'last' ORDER BY 1"""
        seconds, questions = zip(*server.sql(query, study), strict=True)
        assert seconds == pytest.approx((5.63, 37.63, 55.63), abs=0.3)
        assert questions == (None, None, "What did not?")
        docs = (Path(__file__).parents[2] / "docs/think-aloud.md").read_text("utf-8")
        [documented] = re.findall(r"```sql\n(.*?)```", docs, re.S)
        joined = server.sql(documented, study)
        assert [row[-1] for row in joined if row[-1]] == ["a", "c"]

        url, where = f"{speaker.api}/recordings/1/lines/1", "WHERE recording = 1 AND line = 1"
        [[heard]] = server.sql(f"SELECT text FROM transcript {where}", study)
        assert server.http.put(url, json={"text": "Zanzibar <b>"}).json()["heard"] == heard
        assert server.sql(f"SELECT text FROM transcript {where}", study) == [["Zanzibar <b>"]]
        page = server.http.get(f"/studies/{study}/transcripts/{speaker.id}").text
        assert "Zanzibar &lt;b&gt;" in page
        assert server.http.put(f"{url}99", json={"text": "No"}).status_code == 404

        assert server.holds("Zanzibar")
        speaker.http.post(f"{speaker.link}/withdraw").raise_for_status()
        assert not any(server.holds(text, "studies") for text in ("Zanzibar", heard, "WAVEfmt"))


def test_a_failure_is_shown_and_can_be_tried_again(server):
    installed_models(WHISPER)
    study = add_aloud_study(server)
    speaker, page = Speaker(server, study).begin().say(room(2)), f"/studies/{study}/transcripts"
    path = server.data / "studies" / study / "people" / speaker.id / "1.wav"
    path.rename(aside := path.with_suffix(".aside"))
    speaker.finish()
    eventually(lambda: "Transcribing failed" in server.http.get(page).text, 120)
    aside.rename(path)
    server.http.post(f"{page}/retry").raise_for_status()
    eventually(lambda: "Transcribed\n" in server.http.get(page).text, 120)
    assert server.sql("SELECT samples, lines, problem FROM transcriptions", study) == [
        [2 * SAMPLE_RATE, 0, None]
    ]


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux has a policy for idle cores.")
def test_the_lowest_priority_is_that_of_an_idle_core():
    child = psutil.Popen(["sleep", "60"])
    lowest_priority(child.pid)
    found = (child.nice(), os.sched_getscheduler(child.pid))
    child.kill()
    child.wait()
    assert found == (19, os.SCHED_IDLE)


def test_several_recordings_that_are_all_transcribed_count_as_that():
    recordings = [
        SimpleNamespace(recording=number, samples=samples, problem=None)
        for number, samples in enumerate((685_440, 177_600))  # Their seconds add up to a hair more.
    ]
    archive = SimpleNamespace(
        recordings={"p": recordings}, transcription_of=lambda each: each, waiting=set()
    )
    assert _progress(archive, "p") == (53.94, 53.94, False, None)
