"""Large jobs and a large memory, through the API and the page."""

import statistics
import time
from xml.sax.saxutils import escape

import click
from rapidfuzz import fuzz, process

from tests.benchmarks.memories import realistic_memory
from tests.benchmarks.runs import scratch_server
from tests.benchmarks.scale import in_browser, timed
from tests.support import word
from tests.support.client import Client
from tests.support.models import T5
from tests.support.samples import EN_FR, tmx, xliff


def files_of(pairs):
    """Each has a unit for each pair, and every fifth unit is tagged."""

    def parts(number, source):
        first, _, rest = source.partition(" ")
        return (first, f" {rest}") if number % 5 == 0 else ("", source)

    sources = [parts(number, source) for number, (source, _) in enumerate(pairs)]

    def unit(bold, rest, target):
        tagged = f'<g id="1">{escape(bold)}</g>' if bold else ""
        return f"<source>{tagged}{escape(rest)}</source>{target}"

    def quoted(text):
        return text.replace("\\", "").replace('"', '\\"')

    def cue(number):
        return f"{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02},000"

    done = [f'<target state="final">{escape(target)}</target>' for _, target in pairs]
    return {
        "new.xlf": xliff(*(unit(*source, "") for source in sources)),
        "translated.xlf": xliff(*(unit(*s, t) for s, t in zip(sources, done, strict=True))),
        "a.docx": word.document(
            "".join(
                word.paragraph(
                    word.run(escape(bold), "<w:b/>") * bool(bold), word.run(escape(rest))
                )
                for bold, rest in sources
            )
        ),
        "a.po": "".join(
            f'msgctxt "{n}"\nmsgid "{quoted(source)}"\nmsgstr ""\n\n'
            for n, (source, _) in enumerate(pairs)
        ),
        "a.srt": "".join(
            f"{n + 1}\n{cue(n)} --> {cue(n + 1)}\n{source}\n\n"
            for n, (source, _) in enumerate(pairs)
        ),
        "a.md": "\n\n".join(f"**{bold}**{rest}" if bold else rest for bold, rest in sources),
        "a.txt": "\n\n".join(source for source, _ in pairs),
    }


def load_memory(server, units, unknown=()):
    """Into the default project, without any unit that would give away one of the `unknown`."""
    pairs = realistic_memory(units)
    for source in unknown:
        sources = [old for old, _ in pairs]
        for *_, place in process.extract(
            source, sources, scorer=fuzz.ratio, score_cutoff=60, limit=None
        ):
            pairs[place] = (f"Unit {place}", f"Unité {place}")
    data = tmx(pairs).encode()
    timed(
        f"import {units:,} units ({len(data) / 1e6:.0f} MB of TMX)",
        lambda: server.imported("large.tmx", data, "memories"),
    )
    with Client(server, server.create([pairs[0][0]], mode="off")) as client:
        timed("load them for the first match", lambda: client.look_up("matches"))


@click.command()
@click.option("--segments", default=10_000)
@click.option("--units", default=500_000, help="In the memory.")
def jobs(segments, units):
    """Importing, exporting, opening and typing, in a job of 10 segments and in a large one."""
    with scratch_server(T5) as server:
        pairs, documents = realistic_memory(2 * segments, seed=1)[segments:], {}
        for name, data in files_of(pairs).items():
            print(f"{name}:")
            began = time.perf_counter()
            document = documents[name] = server.imported(name, data, project=name, **EN_FR)
            seconds = time.perf_counter() - began
            print(f"  import {len(server.segments(document)):,} segments: {1000 * seconds:.0f} ms")
            with Client(server, document) as client:
                client.translate(1, "Bonjour.")
                client.acknowledged()
            timed("export", lambda document=document: server.exported(document))
        translated = f"/api/documents/{documents['translated.xlf']}"
        timed("check every segment", lambda: server.http.get(f"{translated}/checks"))
        small = server.imported("a.xlf", files_of(pairs[:10])["new.xlf"], assist={"model": T5})
        in_browser(server, {"10 segments": small, f"{segments:,} segments": documents["new.xlf"]})
        if units:
            _with_memory(server, units, [source for source, _ in pairs[:200]])


def _with_memory(server, units, sources):
    before = server.process.memory_info().rss
    load_memory(server, units)
    print(f"  the server has grown by {(server.process.memory_info().rss - before) / 1e6:.0f} MB")
    with Client(server, server.create(sources, mode="off")) as client:
        seconds = []
        for segment in range(len(sources)):
            began = time.perf_counter()
            client.look_up("matches", segment)
            seconds.append(time.perf_counter() - began)
        median, most = statistics.median(seconds), max(seconds)
        print(f"  matches on the socket: median {1000 * median:.1f}, most {1000 * most:.0f} ms")
        for query in ("government", "no such phrase"):
            timed(
                f"concordance of '{query}'", lambda q=query: client.look_up("concordance", query=q)
            )
