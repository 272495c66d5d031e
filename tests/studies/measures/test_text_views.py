"""The measures of texts, as a researcher queries them."""

import asyncio
import math
from types import SimpleNamespace

import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from foreword import library
from foreword.services import open_services
from foreword.settings import Settings
from foreword_studies import workers
from foreword_studies.measures import deriving
from tests.support.client import Client
from tests.support.models import T5
from tests.support.studies import Guest, add_study

ONE_CONDITION = {"design": {"kind": "between"}, "conditions": {"alone": {"mode": "off"}}}


def test_a_studys_translations_have_sacrebleus_corpus_scores(server):
    lines = ["Le pont est fermé ce matin.", "Il rouvre lundi.", "Les bus passent par la ville."]
    task = {"source": "The bridge is shut. It reopens on Monday. Buses go through town."}
    task |= {"source_lang": "en", "target_lang": "fr", "reference": "\n".join(lines)}
    study = add_study(server, tasks={"news": task}, **ONE_CONDITION)
    first = ["Le pont est fermé.", "Lundi il rouvre.", "Les bus passent par le centre."]
    second = ["Le pont est fermé ce matin et rouvre lundi.", "Les cars passent par la ville."]
    for texts, segments in ((first, (0, 1, 2)), (second, (3, 2))):
        guest = Guest(server, study).consent()
        with guest.start() as client:
            if texts is second:
                client.send("join", segment=0)
            for segment, text in zip(segments, texts, strict=True):
                client.edit(0, text, segment=segment)
            guest.hand_in(client)
    references = [*lines, " ".join(lines[:2]), lines[2]]
    metrics = BLEU(), CHRF(), TER()
    expected = [metric.corpus_score(first + second, [references]).score for metric in metrics]
    [[*scores, hter, segments, signature, ters, people]] = server.sql(
        """SELECT bleu, chrf, ter, hter, scored_segments, signature,
            (SELECT list(ter ORDER BY ter) FROM segment_text_measures),
            (SELECT list(ter ORDER BY ter) FROM participant_text_measures)
        FROM condition_text_measures""",
        study,
    )
    assert scores == pytest.approx(expected)
    assert (hter, segments) == (None, 5)
    assert all(str(metric.get_signature()) in signature for metric in metrics)
    assert ters == pytest.approx([100 / 6, 200 / 9, 200 / 6, 300 / 6, 300 / 3])
    assert people == pytest.approx([300 / 15, 800 / 15])


def test_homogenisation_is_the_mean_cosine_with_those_who_count(server):
    study = add_study(server, tasks={"river": {"prompt": "Describe a river."}}, **ONE_CONDITION)
    texts = ["Cold deep water runs.", "Cold, cold water.", "Zanzibar."]
    *_, last = (Guest(server, study).consent().write(text) for text in texts)
    with Guest(server, study).consent().start() as unfinished:
        unfinished.edit(0, "Cold water.")
        unfinished.acknowledged()
    query = """SELECT list(homogenisation ORDER BY homogenisation), max(others),
        (SELECT homogenisation FROM condition_homogenisation) FROM homogenisation"""
    cosine = 2 / math.sqrt(4 * 2)
    [[each, others, mean]] = server.sql(query, study)
    assert [*each, others, mean] == pytest.approx([0, cosine / 2, cosine / 2, 2, cosine / 3])

    last.http.post(f"{last.link}/withdraw").raise_for_status()
    assert not server.holds("zanzibar", f"studies/{study}")
    [[each, others, _]] = server.sql(query, study)
    assert [*each, others] == pytest.approx([cosine, cosine, 1])


def test_an_everyday_documents_measures_follow_its_typing(server):
    document = server.create(["Thank you very much."], model=T5, mode="post-edit")
    query = f"""SELECT words, distinct_2, model_sentences, mixed_sentences, hter, bleu
        FROM text_measures WHERE document_id = '{document}'"""
    with Client(server, document) as client:
        draft = client.answer(client.caret(0))
        client.accept(0, draft["text"], draft["id"])
        client.acknowledged()
        words = len(draft["text"].split())
        [before] = server.sql(query)
        assert before == pytest.approx([words, (words - 1) / words, 1, 0, 0, None])
        client.edit(0, "Oh, ")
        client.acknowledged()
        [after] = server.sql(query)
        assert after == pytest.approx(
            [words + 1, words / (words + 1), 0, 1, 100 / (words + 1), None]
        )


def test_work_ahead_takes_only_what_was_handed_in_and_gives_way_to_a_query(tmp_path, monkeypatch):
    monkeypatch.setattr(deriving, "WORTH_A_PROCESS", 0)
    monkeypatch.setattr(workers, "lowest_priority", lambda child: None)  # It could starve here.

    async def journey():
        async with open_services(Settings(data=tmp_path, models=tmp_path)) as services:

            def sql(query, *values):
                return services.writer.run(lambda db: db.execute(query, values).fetchall())

            new = library.NewDocument("writing", text="One two.")
            ended, going = [await library.create(services, "me", new, []) for _ in range(2)]
            await sql(
                "INSERT INTO task_runs VALUES ('me', 0, 0, 't', '[]', ?, NULL, NULL, now(), 0)",
                ended,
            )
            run, deriver = SimpleNamespace(ended_at=True), deriving.Deriver()
            fieldwork = SimpleNamespace(services=services, runs={"me": {0: run}})
            deriver.work_ahead(fieldwork)
            await deriver._ahead[1]
            assert await sql("SELECT document_id FROM measured_texts") == [(ended,)]

            fieldwork.runs["me"][1] = run
            deriver.work_ahead(fieldwork)
            await deriver.bring_up_to_date(services, "me", frozenset(["text_words"]))
            assert deriver._ahead[1].cancelled()
            assert set(await sql("SELECT document_id FROM measured_texts")) == {(ended,), (going,)}

    asyncio.run(journey())
