"""The ways to combine labels, by name. Each is imported when it is asked for."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from foreword_models.aggregation.consensus import Consensus
    from foreword_models.aggregation.votes import Votes

Method = Literal["majority", "soft", "weighted", "dawid-skene", "glad", "plantnet"]
METHODS: tuple[Method, ...] = get_args(Method)
Level = Literal["nominal", "ordinal", "interval", "ratio"]
LEVELS: tuple[Level, ...] = get_args(Level)


def aggregate(
    votes: "Votes",
    method: Method,
    *,
    weights: Mapping[str, float] | None = None,
    truth: Mapping[str, str] | None = None,
    authors: Mapping[str, str] | None = None,
) -> "Consensus":
    """`weights` and `truth` are for the weighted vote, and `authors` for Pl@ntNet's."""
    from foreword_models.aggregation import plantnet, voting

    match method:
        case "majority" | "soft":
            return voting.majority(votes)
        case "weighted":
            return voting.weighted(votes, weights, truth)
        case "plantnet":
            return plantnet.plantnet(votes, authors)
        case "dawid-skene":
            from foreword_models.aggregation.dawid_skene import dawid_skene

            return dawid_skene(votes)
        case "glad":
            from foreword_models.aggregation.glad import glad

            return glad(votes)
