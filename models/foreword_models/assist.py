"""How a person wants to be helped."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Mode = Literal["suggest", "on-demand", "post-edit", "off"]
Scope = Literal["adaptive", "word", "phrase", "sentence"]
Address = Literal["open", "formal", "informal"]
MODEL_NAME = r"(?a)^\w[\w.-]{0,95}(/\w[\w.-]{0,95})?\Z"


class Assist(Struct, frozen=True, forbid_unknown_fields=True):
    mode: Mode = "suggest"
    scope: Scope = "adaptive"
    model: Annotated[str, Meta(pattern=MODEL_NAME)] | None = None
    learn: bool = True
    glance_ms: Annotated[float, Meta(ge=0, le=10_000)] = 100
    address: Address = "open"
