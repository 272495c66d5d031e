"""What learning saves the typist."""

import asyncio
from dataclasses import dataclass, replace

import click

from foreword_models.learning.corpus import AT_HAND_CHARACTERS, MAX_CHARACTERS, Corpus, Passage
from foreword_models.learning.passages import passage_of
from foreword_models.matching.memory import TranslationMemory
from foreword_models.prediction.request import Learned, Request
from foreword_studies.simulation.direct import suggester_for
from foreword_studies.simulation.typist import Typist, plain
from tests.benchmarks import direct, texts
from tests.benchmarks.peers import TUNING
from tests.benchmarks.runs import scratch_server
from tests.support.client import Client
from tests.support.models import SMOLLM, T5, installed_models
from tests.support.translating import loaded, spied

MEDICAL = [texts.DATA / f"translation/medical/medical.{side}" for side in ("en", "fr")]
CONFIRMED = 300
EVERY = 10**6
PARTS = ("near", "far", "news", "prose", "server")
"""`far` and `news` follow the first 300 medical segments, and the others the 300 just before."""
OFF = {"learn off": {}}
BETWEEN = {
    "fuzzy memory alone": {"as_memory": True},
    "learn off, same document": {"as_text": True, "room": AT_HAND_CHARACTERS},
}
ON = {"learn on": {"as_memory": True, "as_text": True, "as_pairs": True}}


@dataclass(frozen=True)
class Background:
    """Earlier segments, and how they are drawn on."""

    earlier: tuple[texts.Task, ...] = ()
    as_memory: bool = False
    as_text: bool = False
    as_pairs: bool = False
    room: int = MAX_CHARACTERS

    def requests(self, tasks, scope):
        memory = TranslationMemory(
            (n, task.source, task.text) for n, task in enumerate(self.earlier) if self.as_memory
        )
        corpus = Corpus(language=tasks[0].language, room=self.room)
        for n, task in enumerate(self.earlier if self.as_text else ()):
            corpus.put(("earlier", n), Passage(task.text, task.source * self.as_pairs))
            corpus.catch_up()
        for task in tasks:
            matches = tuple(match for _, match in memory.matches(task.source, 3))
            request = Request(task.source, "", "", scope, matches=matches, source_lang="en")
            yield replace(request, target_lang=task.language, learned=Learned(corpus, "typed"))


class Writing:
    """A suggester for a passage that follows some text, which it learns as the server does."""

    def __init__(self, suggester, context, learns):
        self._suggester, self._context = suggester, context
        self._corpus = Corpus() if learns else None
        self._follow(context)

    def suggest(self, request):
        text = self._context + request.before
        if not request.before[-1:].isalnum() or len(text) > self._length + 1:
            self._follow(text)
        self._length = len(text)
        learned = self._corpus and Learned(self._corpus, "typed")
        return self._suggester.suggest(replace(request, before=text[-4000:], learned=learned))

    def _follow(self, text):
        self._length = len(text)
        if self._corpus:
            self._corpus.put(("typed", 0), passage_of("", text, "", False, len(text)))
            self._corpus.catch_up()


def passages(count, context_words, tuning):
    """Each with the words of its file that come before it."""
    for name in ("essay", "story", "forum"):
        text = plain((texts.DATA / f"prose/{name}.txt").read_text("utf-8"))
        words, size = texts.half(text.split(" "), tuning), texts.PASSAGE_WORDS
        for start in texts.spread(range(5000, len(words) - size, size), count // 3):
            context = " ".join(words[start - context_words : start])
            yield texts.Task(context, " " + " ".join(words[start : start + size]))


async def translate(model, tasks, background, scope, typing):
    with suggester_for(model, tasks[0].language) as suggester:
        for task, request in zip(tasks, background.requests(tasks, scope), strict=True):
            await direct.type_out(suggester, request, task.text, typing)


async def write(model, task, learns, scope, typing):
    with suggester_for(model, None) as suggester:
        writing = Writing(suggester, task.source, learns)
        await direct.type_out(writing, Request("", "", "", scope), task.text, typing)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--count", default=97, help="Segments to type; fewer for `prose` and `server`.")
@click.option("--scope", default="phrase", type=click.Choice(["phrase", "adaptive"]))
@click.option("--in-parts", is_flag=True, help="Also with the fuzzy memory or the document alone.")
@TUNING
def learning(parts, count, scope, in_parts, tuning):
    """Keys needed with and without learning: after 300 confirmed medical segments, and in prose."""
    medical = texts.translation_tasks(EVERY, MEDICAL, tuning)
    places = texts.spread(range(CONFIRMED, len(medical)), count)
    first, later = tuple(medical[:CONFIRMED]), [medical[place] for place in places]
    plans = {
        "near": [([medical[n]], tuple(medical[n - CONFIRMED : n])) for n in places],
        "far": [(later, first)],
        "news": [(texts.translation_tasks(count, tuning=tuning), first)],
    }
    for part in parts or PARTS:
        if part in plans:
            asyncio.run(_translations(part, plans[part], scope, in_parts))
        elif part == "prose":
            asyncio.run(_prose(count // 8, scope, tuning))
        else:
            last = medical[-CONFIRMED - count // 8 :]
            _through_the_server(last[:CONFIRMED], last[CONFIRMED:], scope)


async def _translations(name, plan, scope, in_parts):
    with loaded(installed_models(T5).folder(T5)) as model:
        report = _Report(name)
        for label, uses in (OFF | (BETWEEN if in_parts else {}) | ON).items():
            typing = direct.Typing()
            with spied(model.engine, "decode") as calls:
                for tasks, earlier in plan:
                    await translate(model, tasks, Background(earlier, **uses), scope, typing)
            report(label, typing, len(calls))


async def _prose(count, scope, tuning):
    with loaded(installed_models(SMOLLM).folder(SMOLLM)) as model:
        report = _Report("prose")
        for words in (0, 200, 5000):
            typing = direct.Typing()
            with spied(model.engine, "decode") as calls:
                for task in passages(count, words or 200, tuning):
                    await write(model, task, bool(words), scope, typing)
            report(f"after {words} words" if words else "learn_document off", typing, len(calls))


def _through_the_server(earlier, tasks, scope):
    """The segments are confirmed over the socket, in the typist's document or in another."""
    report = _Report("server")
    with scratch_server(T5) as server:
        for learn, same in ((False, False), (False, True), (True, False), (True, True)):
            label = f"learn {'on' if learn else 'off'}, {'same' if same else 'another'} document"
            sources = [task.source for task in (*earlier, *tasks)]
            assist = {"project": label, "model": T5, "scope": scope, "learn": learn, "adapt": False}
            first, second = (server.create(sources, **assist) for _ in range(2))
            with Client(server, first) as client:
                for segment, task in enumerate(earlier):
                    client.translate(segment, task.text)
                client.acknowledged()
            typing = direct.Typing(cpu=-sum(server.process.cpu_times()[:2]))
            with Client(server, first if same else second) as client:
                for segment, task in enumerate(tasks, len(earlier)):
                    _type(client, segment, Typist(task.text, typing.tally))
            typing.cpu += sum(server.process.cpu_times()[:2])
            report(label, typing)


def _type(client, segment, typist):
    """The text is then taken out again, so that each segment has just the 300 to draw on."""
    answer = client.answer(client.caret(0, segment))
    while not typist.finished:
        client.unread.clear()
        if (key := typist.press(answer["text"])).action == "type":
            answer = client.answer(client.edit(key.start, key.text, segment=segment))
        else:
            answer = client.answer(client.accept(key.start, key.text, answer["id"], segment))
    client.edit(0, "", len(typist.text), segment, "delete")


class _Report:
    """Each line against the first."""

    def __init__(self, name):
        self._name, self._keys = name, None

    def __call__(self, label, typing, calls=None):
        self._keys = self._keys or typing.keys
        print(
            f"{self._name}, {label}: {typing}, {1 - typing.keys / self._keys:.1%} fewer keys"
            + (f", {calls} model calls" if calls else ""),
            flush=True,
        )
