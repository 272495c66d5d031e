"""What there is to query, as DuckDB lists it and the manual explains it."""

import json
import re
from typing import NamedTuple

from markupsafe import Markup, escape

from foreword.meanings import meaning
from foreword.queries import Queries

_CONTENTS = """SELECT table_name, NULL, list([column_name, lower(data_type)] ORDER BY column_index)
    FROM duckdb_columns() WHERE NOT internal GROUP BY table_name
    UNION ALL SELECT DISTINCT ON (function_name) function_name, parameters, if(internal, NULL, [])
    FROM duckdb_functions() WHERE regexp_full_match(function_name, '[a-z]\\w*')
    ORDER BY 1"""
_STUDY, _TEAM, _MACROS = "The study", "The team", "Macros"
_EVERYDAY = {
    "The log": ("sql",),
    "Measures": ("measures", "text-measures"),
    "Trained models": ("trained-models",),
}
_TOPICS = {
    _STUDY: (),
    **_EVERYDAY,
    "Rating rounds": ("rating", "fair-guidance", "considers"),
    "Results of rating": ("rating-results", "viewpoints", "importance"),
    "Coding": ("coding",),
    _TEAM: ("team-tables",),
}
"""Each with the manual's pages that explain its tables. Any other page is about the study."""
_TOPIC_OF = {f"{page}.md": topic for topic, pages in _TOPICS.items() for page in pages}
_OF_A_STUDY = re.compile("(task|participant|condition)_|homogenisation")
"""Measures that need a study's tasks, though the manual has them among the others."""


class Column(NamedTuple):
    name: str
    type: str
    meaning: str


class Entry(NamedTuple):
    name: str
    parameters: list[str] | None
    """None unless it is a macro."""
    about: str
    columns: list[Column]
    topic: str


class Catalogue(NamedTuple):
    entries: list[Entry]
    functions: list[str]
    """DuckDB's own."""

    def groups(self, is_study: bool, has_team: bool) -> dict[str, list[Entry]]:
        """By heading, without the topics of which this kind of database can hold nothing."""
        if is_study:
            headings = {topic: topic for topic in _TOPICS if topic != _TEAM}
        else:
            headings = dict.fromkeys(_EVERYDAY, "Tables and views")
            headings |= {_TEAM: _TEAM} if has_team else {}
        found: dict[str, list[Entry]] = {title: [] for title in (*headings.values(), _MACROS)}
        for entry in self.entries:
            if entry.topic in headings:
                found[headings[entry.topic] if entry.parameters is None else _MACROS].append(entry)
        return found


_known: list[Catalogue] = []


async def catalogue(queries: Queries, person: str) -> Catalogue:
    """Every database has the same, so it is asked for once."""
    if not _known:
        rows = json.loads(await queries.run(person, _CONTENTS))["rows"]
        entries = [_entry(*row) for row in rows if row[2] is not None]
        _known.append(Catalogue(entries, [row[0] for row in rows if row[2] is None]))
    return _known[0]


def _entry(name: str, parameters: list[str] | None, columns: list[list[str]]) -> Entry:
    said = meaning(name)
    columns = columns or [[column, ""] for column in said.columns]
    described = [Column(column, kind, said.of(column)) for column, kind in columns]
    topic = _STUDY if _OF_A_STUDY.match(name) else _TOPIC_OF.get(said.page, _STUDY)
    return Entry(name, parameters, said.about, described, topic)


def with_code(text: str) -> Markup:
    """Backquotes become `code`, and all else stays text."""
    return Markup(re.sub(r"`(.*?)`", r"<code>\1</code>", str(escape(text))))
