"""The manual against the code."""

import re
from dataclasses import fields
from pathlib import Path
from typing import get_args

import click
import msgspec

from foreword.cli import foreword
from foreword.configuring import as_text
from foreword.editing import protocol
from foreword.editing.provenance import ORIGIN_BY_CAUSE
from foreword.meanings import meaning
from foreword.settings import Settings
from foreword_models.assist import Assist
from tests.benchmarks.__main__ import COMMANDS as BENCHMARKS
from tests.support.models import T5
from tests.support.server import TOKEN

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def quoted_words(text):
    prose = re.sub(r"```.*?```", "", text, flags=re.S)
    return set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", prose))))


def test_the_table_of_settings_is_that_of_the_code():
    section = page("server.md").partition("\n## Settings\n")[2].partition("\n## ")[0]
    rows = {
        name: (default.strip(" `"), meaning)
        for name, default, meaning in re.findall(r"^\| `(\w+)` \|(.*?)\|(.*)\|$", section, re.M)
    }
    assert set(rows) == {setting.name for setting in fields(Settings)}
    in_words = {"data", "models", "token", "workers", "query_threads"}  # They vary.
    for setting in fields(Settings):
        default, meaning = rows[setting.name]
        assert setting.name in in_words or default == as_text(setting.default), setting.name
        assert meaning.strip().startswith("Secret.") == setting.metadata["secret"], setting.name


def test_every_assist_key_is_documented():
    assert set(Assist.__struct_fields__) <= quoted_words(page("assist.md"))


def test_every_message_and_field_is_documented():
    messages = [*get_args(protocol.Incoming), *get_args(protocol.Outgoing)]
    names = {message.__struct_config__.tag for message in messages}
    names |= {field.name for shape in messages for field in msgspec.structs.fields(shape)}
    names |= {*ORIGIN_BY_CAUSE, *get_args(protocol.ErrorCode)}
    assert names - quoted_words(page("protocol.md")) == set()


def test_every_column_is_documented_under_its_table(server):
    columns = server.sql("SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal")
    assert len(columns) > 50
    assert [pair for pair in columns if not meaning(pair[0]).of(pair[1])] == []
    assert {table for table, _ in columns if not meaning(table).page} == set()


def test_the_socket_example_runs(server, capsys):
    [example] = re.findall(r"```python\n(.*?)```", page("protocol.md"), re.S)
    document = server.create(["Thank you very much."], model=T5, scope="word")
    exec(example, {"TOKEN": TOKEN, "ADDRESS": f"127.0.0.1:{server.port}", "ID": document})
    assert capsys.readouterr().out == "coup\n"


def test_each_principle_names_a_test_that_exists():
    named = re.findall(r"`(\S+\.py)::(\w+)`", page("principles.md"))
    assert len(named) == 12
    for file, test in named:
        assert f"def {test}(" in (ROOT / "tests" / file).read_text("utf-8"), test


def test_links_lead_somewhere():
    for path in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", path.read_text("utf-8")):
            target = path.parent / file if file else path
            assert target.exists(), (path.name, file)
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M)
                anchors = {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
                assert anchor in anchors, (path.name, file, anchor)


def test_each_page_is_reached_from_the_readme():
    readme = PAGES[0].read_text("utf-8")
    assert [path.name for path in PAGES[1:] if f"(docs/{path.name})" not in readme] == []


def test_each_command_and_option_exists():
    text = "\n".join(path.read_text("utf-8") for path in PAGES)
    lines = re.findall(
        r"(?:^ *|`)(?:foreword|python run\.py) (?!test|check|verify)([^`#\n]+)", text, re.M
    )
    assert len(lines) > 100
    for line in lines:
        words = line.split()
        command = click.Group(commands=BENCHMARKS) if words[0] == "benchmark" else foreword
        context, known = click.Context(command), {"--help"}
        for word in words[words[0] == "benchmark" :]:
            known |= {
                name for each in command.params for name in (*each.opts, *each.secondary_opts)
            }
            if word.startswith("--"):
                assert word in known, line
            elif isinstance(command, click.Group) and re.fullmatch("[a-z][a-z0-9-]*", word):
                is_a_value = words[words.index(word) - 1].startswith("--")
                command = command.get_command(context, word) or (is_a_value and command)
                assert command, line
