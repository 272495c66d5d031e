"""How a person wants to be helped. docs/assist.md describes each key."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

Mode = Literal["suggest", "on-demand", "post-edit", "off"]
Scope = Literal["adaptive", "word", "phrase", "sentence"]
Address = Literal["open", "formal", "informal"]
Display = Literal["auto", "inline", "list"]
Policy = Literal["state", "one-step"]
Tool = Literal[
    "spelling", "sentences", "paragraph", "translate", "shorten", "proofread", "rephrase"
]
MODEL_NAME = r"(?a)^\w[\w.-]{0,95}(/\w[\w.-]{0,95})?\Z"
TABLES_NAME = r"(?a)^\w[\w-]{0,63}\Z"
BRIEF_CHARACTERS = 4000
ModelName = Annotated[str, Meta(pattern=MODEL_NAME)]
TRAINED = "trained/"
"""Starts the name of a model that was trained here. It is on no shelf, and no hub is asked."""


def is_trained(name: str | None) -> bool:
    return name is not None and name.startswith(TRAINED)


class Assist(Struct, frozen=True, forbid_unknown_fields=True):
    mode: Mode = "suggest"
    scope: Scope = "adaptive"
    model: ModelName | None = None
    address: Address = "open"
    safe: bool = True

    glance_ms: Annotated[float, Meta(ge=0, le=10_000)] = 100
    boldness: Annotated[int, Meta(ge=-2, le=2)] = 0
    adapt: bool = True
    policy: Policy = "state"
    tables: Annotated[str, Meta(pattern=TABLES_NAME)] = "default"
    wait_ms: Annotated[int, Meta(ge=0, le=600_000)] = 0
    pause_ms: Annotated[int, Meta(ge=0, le=60_000)] = 0

    display: Display = "auto"
    alternatives: Annotated[int, Meta(ge=0, le=4)] = 4
    show_confidence: bool = False
    explain: bool = True
    feedback: bool = True
    name: Annotated[str, Meta(min_length=1, max_length=60)] = "Foreword"
    description: Annotated[str, Meta(max_length=500)] = ""

    learn: bool = True
    learn_document: bool = True
    rules: bool = True

    brief: Annotated[str, Meta(max_length=BRIEF_CHARACTERS)] = ""
    tools: tuple[Tool, ...] = get_args(Tool)
    temperature: Annotated[float, Meta(ge=0, le=2)] = 0.8
    grey_text: bool = True
    continuations: Annotated[int, Meta(ge=1, le=8)] = 4
    first_language: Annotated[str, Meta(pattern=r"(?a)^[A-Za-z]{2,3}(-\w{1,8}){0,3}\Z")] | None = (
        None
    )
    revision_model: ModelName | None = None
