import csv
import gc
import io
import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from foreword.errors import BadInputError
from foreword.formats.terms.workbook import write_sheet
from foreword_models.aggregation.errors import AggregationError
from foreword_models.aggregation.methods import METHODS
from foreword_studies.rating.command import aggregate
from foreword_studies.rating.label_files import read_errors, read_labels, read_pairs
from tests.support.crowds import write_rows

HEADER = ("task", "worker", "label")
PLAIN = "task,worker,label\n10,ann,né\n10,bo,né\n10,cy,b\n2,ann,b\n2,bo,b\n2,cy,b\n"
TEXTS = ["a, b", 'say "hi"', "two\nlines", "NA", "null", "007", "7", "7.0", "猫", "שלום", "a;b"]
TEXTS += ["-1", "+1", "++", "it's", "'quoted'", "label", "True", "true", "a\tb", "#1"]
FORMULAS = ["=1+1", "@SUM(A1)", "-1+cmd|x", "+A1"]


@pytest.fixture
def run(monkeypatch):
    """The command sets up its process, which here is that of the other tests too."""
    monkeypatch.setattr(os, "environ", os.environ.copy())
    for name in "disable", "freeze":
        monkeypatch.setattr(gc, name, lambda: None)

    def run(data, *arguments):
        done = CliRunner().invoke(
            aggregate, ["-", *map(str, arguments)], data, catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        run.notes, run.printed = done.stderr, done.stdout
        return list(csv.reader(io.StringIO(done.stdout_bytes.decode(), newline="")))

    return run


def unanimous(tmp_path, labels):
    rows = [(label, worker, label) for label in labels for worker in ("a", "b", "c")]
    return write_rows(tmp_path / "labels.csv", HEADER, rows).read_bytes()


def test_it_needs_no_server_and_no_terminal_that_knows_the_script(tmp_path):
    (tmp_path / "labels.csv").write_text(PLAIN, "utf-8")
    command = [sys.executable, "-m", "foreword", "aggregate", tmp_path / "labels.csv"]
    settings = {**os.environ, "FOREWORD_DATA": str(tmp_path / "data"), "PYTHONIOENCODING": "ascii"}
    printed = subprocess.check_output([*command, "--method", "majority"], env=settings).decode()
    lines = ["task,label,share,tied,votes", "2,b,1,false,3", "10,né,0.666667,false,3"]
    assert printed.splitlines() == lines
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("method", METHODS)
def test_labels_come_out_as_they_went_in(run, tmp_path, method):
    header, *rows = run(unanimous(tmp_path, TEXTS), "--method", method)
    assert header[:2] == ["task", "label"]
    assert {row[0]: row[1] for row in rows} == {text: text for text in TEXTS}


def test_a_formula_stays_text_and_can_be_read_again(run, tmp_path):
    data, guarded = unanimous(tmp_path, FORMULAS), {f"'{text}" for text in FORMULAS}
    assert {row[1] for row in run(data)[1:]} == guarded
    (tmp_path / "truth.csv").write_text(run.printed)
    run(data, "--truth", tmp_path / "truth.csv", "--format", "json")
    assert {row[1] for row in json.loads(run.printed)["rows"]} == set(FORMULAS)
    assert "4 of 4" in run.notes
    assert [row[1] for row in run(unanimous(tmp_path, ["=1", "''=1"]))[1:]] == ["''=1", "'=1"]


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("task,worker,label", "Ratings, May\n,,\n Item ,RATER,Label").encode(),
        PLAIN.replace("\n", ",,\n\n,,,,\n").encode(),
        PLAIN.replace("\n", ",weight\n").replace(",", " , ").encode(),
        "\n".join(",".join(line.split(",")[::-1]) for line in PLAIN.split()).encode(),
        (PLAIN + "3,ann,\n3,bo\n").encode(),
        write_sheet("Ratings", [line.split(",") for line in PLAIN.split()]),
    ],
    ids=lambda _: "",
)
def test_a_file_as_a_spreadsheet_saves_it(run, data):
    assert run(data) == run(PLAIN.encode())


def test_other_layouts(run):
    expected = run(PLAIN.encode())
    wide = "task,ann,bo,cy,di\n10,né,né,b,NA\n2,b,b,b,\n"
    assert run(wide.encode(), "--wide", "--missing", "NA") == expected
    assert run(PLAIN.replace("label", "Tone").encode(), "--column", "label=tone") == expected


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_labels, "", "empty"),
        (read_labels, "task,worker,label\n", "no labels"),
        (read_labels, "task,who,label\n1,a,x", "called worker.*task, who, label"),
        (read_labels, "task,worker,label,Label\n1,a,x,y", "Two columns"),
        (read_labels, "task,worker,label\n1,a,x\n\n2,,y", "Line 4: the worker is empty"),
        (read_labels, "task,worker,label\n1,a,x\n1,b,x,y", "Line 3 has 4 cells"),
        (read_labels, 'task,worker,label\n1,a,"x\n2,a,y', "Line 2: a quotation mark"),
        (read_labels, "task,worker,label,weight\n1,a,x,1\n2,a,x,2", "Line 3: the weight of"),
        (read_labels, "task,worker,label,weight\n1,a,x,-1", "Line 2: the weight"),
        (read_labels, "task;worker;label;weight\n1;a;x;1,250", "Line 2: the weight"),
        (read_labels, "task,worker,label,truth\n1,a,x,x\n1,b,x,y", "Line 3: the truth of"),
        (read_pairs, "winner,loser,tie\na,b,maybe", "Line 2: “maybe”"),
        (read_pairs, "left,right,label\na,b,c", "Line 2: “c”"),
        (read_errors, "system,segment,rater,category,severity\ns,1,r,Other,bad", "Line 2: “bad”"),
    ],
)
def test_a_refusal_names_its_cause(reader, text, message):
    with pytest.raises(BadInputError, match=message):
        reader(text.encode())


def test_notes_on_what_may_be_a_slip():
    notes = read_labels(b"task,worker,label\n1,a,Yes\n1,a,yes.\n2,a,\n01,a,no").notes
    assert [note.split()[0] for note in notes] == ["Left", "Labels", "“Yes”", "“01”"]


def test_weights_come_from_a_column_or_known_answers_or_agreement(run, tmp_path):
    data = b"task;worker;label;weight\n1;a;x;2,5\n1;b;y;1\n1;c;y;1\n2;a;x;\n2;b;y;\n2;c;y;\n"
    assert run(data, "--method", "weighted")[1][:3] == ["1", "x", "0.555556"]
    data = data.replace(b"weight", b"other")
    assert run(data, "--method", "weighted")[1][1] == "y"
    assert "agree with the majority" in run.notes
    (truth := tmp_path / "truth.csv").write_text("task,label\n1,x\n2,x\n")
    assert run(data, "--method", "weighted", "--truth", truth)[1][1] == "x"
    truth.write_text("task,label\n01,x\n")
    with pytest.raises(BadInputError, match="No task"):
        run(data, "--truth", truth)


def test_authors_earn_trust(run):
    rows = [f"{n},{worker},term {n},a\n" for n in range(9) for worker in "abc"]
    data = "".join(["task,worker,label,author\n", *rows, "9,a,new,a\n10,b,new,b\n"]).encode()
    assert [row[-1] for row in run(data, "--method", "plantnet")[-2:]] == ["true", "false"]
    assert not run.notes
    run(PLAIN.encode(), "--method", "plantnet")
    assert "the same trust" in run.notes


def test_the_other_tables(run):
    data = PLAIN.encode()
    assert [row[-1] for row in run(data, "--method", "soft")] == ["share_né", "0", "0.666667"]
    assert run(data, "--show", "shares")[2] == ["10", "b", "0.333333"]
    assert run(data, "--show", "raters")[3][:5] == ["cy", "2", "0.5", "0.5", "0"]
    assert run(data, "--show", "confusions")[-1] == ["cy", "né", "b", "1", "1"]
    assert run(data, "--show", "ambiguous")[1][::5] == ["10", '{"né": 2, "b": 1}']
    assert run(data, "--show", "alpha")[1][:2] == ["nominal", "0.375"]
    assert run(data, "--order", "b, né")[1][:2] == ["ordinal", "0.375"]
    numbers = PLAIN.replace(",", ";").replace("né", "1,5").replace(";b\n", ";-2\n")
    assert run(numbers.encode(), "--level", "interval")[1][1] == "0.375"
    with pytest.raises(AggregationError, match="needs a number"):
        run(data, "--level", "interval")
    with pytest.raises(BadInputError, match="can show"):
        run(data, "--show", "systems")


def test_mqm_segments_that_are_counted_in_each_document(run):
    rows = ["a,d1,1,r,Other,MAJOR", "a,d2,1,r,Other,minor", "b,d1,1,r,No-error,No-error"]
    data = "\n".join(["system,doc,Seg ID,rater,category,severity", *rows, "b,d1,1,r,x,HOTW-test"])
    assert [row[:2] for row in run(data, "--method", "mqm")[1:]] == [["b", "0"], ["a", "3"]]
    assert run(data, "--method", "mqm", "--show", "penalties")[2][:4] == ["a", "d2/1", "r", "1"]
    assert run(data, "--method", "mqm", "--show", "alpha")[1] == ["penalty", "", "", ""]


def test_pairs_in_both_layouts(run):
    found = run("winner,loser,tie\na,b,\na,b,FALSE\nb,a,TRUE\nx,y,0", "--method", "bradley-terry")
    assert found[1][:2] == ["a", "0.804719"]
    assert "only within each" in run.notes
    run("winner,loser\nNemo,ref\nref,NEMO", "--method", "bradley-terry")
    assert "“Nemo” and “NEMO”" in run.notes
    sided = "left,right,label\nb,a,a\na,b,Left\nb,a,tie\ny,x,second\na,x,"
    assert run(sided, "--method", "bradley-terry") == found
