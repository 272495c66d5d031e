"""What an experimenter brings: study files, tables, other tools' logs, and sound."""

import io
import tempfile
import wave
from pathlib import Path

import msgspec

from foreword import state_tables
from foreword.clock import from_milliseconds
from foreword.errors import BadInputError
from foreword.jobs import File
from foreword_models.aggregation.errors import AggregationError
from foreword_models.policy.state.tables_file import DEFAULT_TEXT
from foreword_models.speech import SAMPLE_RATE, from_pcm
from foreword_models.speech.voice import utterances
from foreword_studies.design.reading import read_uploads
from foreword_studies.design.study import Study
from foreword_studies.importers import coauthor, credits, translog
from foreword_studies.rating import label_files
from foreword_studies.rating.results import uploads
from foreword_studies.rating.results.uploading import Upload
from foreword_studies.rating.rounds import sheets
from foreword_studies.rating.rounds.making import new_round
from foreword_studies.rating.scheme import Scheme
from foreword_studies.speech import tape
from foreword_studies.statistics.tables import read_table
from tests.faults.fuzzing.harness import Reader
from tests.support import other_logs, sounds

EXAMPLES = Path(__file__).parents[3] / "studies/examples"
SOURCES = [File(path.name, path.read_bytes()) for path in EXAMPLES.glob("texts/*")]
LABELS = b"task,worker,label,weight,truth\n1,a,3,1,3\n1,b,2,0.5,3\n2,a,1,1,\n2,b,1.5,0.5,\n"
RATINGS = [
    LABELS,
    b"winner;loser;tie;worker\nx;y;;a\ny;z;true;b\n",
    b"left\tright\tlabel\nx\ty\tleft\ny\tz\tz\n",
    b"system,doc,segment,rater,category,severity\nx,d,1,a,Accuracy,major\ny,d,1,a,No-error,No-error\n",
]
TEXTS = b'id,text,source,system,facts,role\n1,"Un, deux",One,x,a|b,\n2,Trois,Three,y,,known\n'
WHO = b"document,participant,task,condition,note\na.jsonl,P1,story,0.3,x\nb,P2,essay,low,\n"
MEASURES = b'person;time;kind\nP1;1,5;a\nP1;"1.234,5";b\nP2;NA;a\nP2;12;b\n'


def study(data):
    loaded = read_uploads([File("study.toml", data), *SOURCES])

    def store():
        assert msgspec.json.decode(msgspec.json.encode(loaded.study), type=Study)
        msgspec.json.encode(list(map(str, loaded.warnings)))

    return store


def tables(data):
    state_tables.solved_text.__wrapped__("own", state_tables.decoded(data), "The file")


def labels(data):
    try:
        label_files.read_labels(data, wide=b"worker" not in data)
    except AggregationError as error:
        raise BadInputError(str(error)) from None


def ratings(data):
    kind = "scales" if len(data) % 3 == 0 and b"task" in data else None
    try:
        made = uploads.tables_of(Upload(new_round("A", Scheme("categories", ())), kind, data))
    except AggregationError as error:
        raise BadInputError(str(error)) from None
    return lambda: msgspec.json.encode(made)


def measures(data):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.csv")).write_bytes(data)
        return _storing(read_table(path, ["person", "time", "kind"], ["time"]))


def _storing(result):
    return lambda: msgspec.json.encode(result)


def _log(tool):
    def read(data):
        journal = tool.read("a", data)

        def replay():
            msgspec.json.encode([journal.rows, journal.remarks])
            from_milliseconds(journal.began_ms + journal.t)
            text = ""
            for row in journal.rows:
                if getattr(row, "type", "") in ("edit", "accept", "import"):
                    text = text[: row.start_offset] + row.text + text[row.end_offset :]
            assert text == journal.segment.text

        return replay

    return read


def sound(data):
    """Two bytes say how early or late the chunk is. The route's own checks are fuzzed live."""
    gap, pcm = int.from_bytes(data[:2], signed=True), data[2 : len(data) // 2 * 2] or b"\0\0"
    fitted = tape.fit(pcm, gap)
    heard = from_pcm(fitted.pcm)
    assert len(heard) == len(pcm) // 2 + fitted.padded - fitted.trimmed
    assert all(0 <= start < end for start, end in utterances(heard, SAMPLE_RATE))
    with wave.open(io.BytesIO(tape.header(len(heard)) + fitted.pcm)) as file:
        assert file.readframes(len(heard)) == fitted.pcm


def readers():
    examples = [path.read_bytes() for path in sorted(EXAMPLES.glob("*.toml"))]
    keys = other_logs.key(2, "delete", "[Back]", Text="n"), *other_logs.typed(1, "na")
    typed = other_logs.translog_log(*other_logs.typed(0, "Un"), *keys, final="Una")
    speech = sounds.to_pcm(sounds.speech()[SAMPLE_RATE // 2 : SAMPLE_RATE])
    return {
        "study": Reader(examples, study),
        "state-tables": Reader([DEFAULT_TEXT.encode()], tables),
        "labels": Reader([LABELS, b"task;a;b\n1;x;y\n2;;y\n"], labels),
        "ratings": Reader(RATINGS, ratings),
        "texts-to-rate": Reader([TEXTS], lambda data: _storing(sheets.read_drafts(data))),
        "measures": Reader([MEASURES], measures),
        "metadata": Reader([WHO], lambda data: _storing(credits.read_table("a.csv", data))),
        "coauthor": Reader([other_logs.story()], _log(coauthor)),
        "translog": Reader([other_logs.post_edit(), typed], _log(translog)),
        "sound": Reader(
            [gap + speech for gap in (b"\0\0", b"\x20\0", b"\xe0\0")] + [b"\xe0\0abcd"], sound
        ),
    }
