"""The segments of a job to translate first. As a program, the child that works them out."""

from contextlib import closing
from pathlib import Path

from msgspec import Struct

from foreword_models.errors import ModelError
from foreword_studies import workers
from foreword_studies.training.teaching.drafts import Drafter
from foreword_studies.training.teaching.ordering import Choice, order

READ_CHARACTERS = 500
"""A draft costs about the square of its length."""


class Question(Struct):
    sources: list[str]
    doubts: dict[int, float]
    """Those that are known from an earlier list, by place."""
    confirmed: list[str]
    languages: tuple[str, str]
    folder: str
    count: int


class Answer(Struct):
    choices: list[Choice]
    doubts: dict[int, float]


def answer(question: Question) -> Answer:
    known = dict(question.doubts)

    def doubts(places: list[int]) -> list[float]:
        if unread := [place for place in places if place not in known]:
            with closing(Drafter(Path(question.folder), *question.languages)) as drafter:
                drafts = drafter([question.sources[place][:READ_CHARACTERS] for place in unread])
            known.update(zip(unread, (draft.doubt for draft in drafts), strict=True))
        return [known[place] for place in places]

    given = question.sources, question.confirmed, question.languages[0], question.count
    return Answer(order(*given, doubts if question.folder else None), known)


def _work(question: Question) -> dict[str, object]:
    try:
        return {"answer": answer(question)}
    except ModelError as error:
        return {workers.PROBLEM: str(error)}


if __name__ == "__main__":
    workers.serve(Question, _work)
