"""The answer first: which system is better, how surely, and whether the ratings can be trusted."""

from collections import Counter
from collections.abc import Iterator

from foreword_studies.design.checking.findings import counted, series
from foreword_studies.rating.results.criteria import better_first
from foreword_studies.rating.results.telling import units
from foreword_studies.rating.results.telling.digest import Digest, Row, cited
from foreword_studies.rating.scheme import Task
from foreword_studies.reporting.parts import Text
from foreword_studies.reporting.wording import ALPHA, p_is

RELIABLE, TENTATIVE = 0.8, 0.667
"""Krippendorff's thresholds."""
FEWEST_ITEMS = 10
"""With fewer, agreement may be perfect by luck, and resampling them then shows no doubt."""
SPELLED_OUT = 3
"""Of more comparisons than this, only the leader's are told."""


def answer(digest: Digest) -> Iterator[Text]:
    task, queries, is_unclear = digest.scheme.task, cited("differences"), False
    doubts: dict[str, list[str]] = {}
    for criterion, rows in digest.by_criterion("differences").items():
        title, tested = units.titled(task, criterion), [row for row in rows if not row["doubt"]]
        is_unclear |= not all(map(_stands_out, tested))
        said: Iterator[str] = map(_pair, [task] * len(tested), tested)
        if len(rows) > SPELLED_OUT:
            said = _lead([better_first(task, row) for row in rows])
        yield from (Text(f"{title}: {each}", "claim", queries) for each in said)
        if doubted := [row for row in rows if row["doubt"]]:
            doubts.setdefault(_doubt(doubted), []).append(title)
    for doubt, titles in doubts.items():
        yield Text(f"{series(titles)}: {doubt}", "caution")
    if sum(not row["doubt"] for row in digest.rows["differences"]) > 1:
        yield Text(
            "Each p is corrected for all of the round’s comparisons. Intervals are not.", "small"
        )
    yield from _reach(task, digest.rows["differences"])
    if is_unclear:
        yield Text(
            "An unclear difference may still be real: its interval shows how large.", "small"
        )
    if excluded := digest.round["excluded_items"]:
        yield Text(f"Left out, since their authors are excluded: {counted(excluded, 'text')}.")
    if digest.round["is_open"] and not all(row["doubt"] for row in digest.rows["differences"]):
        yield Text(
            "The round is open. To stop it as soon as a difference shows makes false alarms far "
            "more likely than 5 in 100.",
            "small",
        )


def _reach(task: Task, rows: list[Row]) -> Iterator[Text]:
    """How far the findings hold, where sources, raters or authors are few."""
    for sole in dict.fromkeys(filter(None, (row["sole"] for row in rows))):
        yield Text(f"With a single {sole}, nothing shows whether this holds for others.", "caution")
    if few := list(dict.fromkeys(filter(None, (row["few"] for row in rows)))):
        yield Text(
            f"With only {few[0]}, a difference is clear only if it is much the same for each. "
            "Intervals and p allow for that, and five or more would narrow them."
        )
    narrow = [
        "{} over {}".format(*map(better_first(task, row).get, ("system", "other_system")))
        + f" in {units.titled(task, row['criterion'])} ({p_is(row['own_p'])})"
        for row in rows
        if row["few"] and row["own_p"] < ALPHA and not _stands_out(row)
    ]
    if narrow:
        more = "; and more, by own_p in system_differences" * (len(narrow) > SPELLED_OUT)
        yield Text(
            f"Clear for these alone, and perhaps for no others: {'; '.join(narrow[:SPELLED_OUT])}"
            f"{more}.",
            "small",
            cited("differences"),
        )


def _doubt(rows: list[Row]) -> str:
    pairs = [f"{row['system']} against {row['other_system']}" for row in rows if row["system"]]
    named = (
        series(pairs, "or") if 0 < len(pairs) <= SPELLED_OUT else f"{len(pairs)} pairs of systems"
    )
    reasons = list(dict.fromkeys(row["doubt"] for row in rows))[:SPELLED_OUT]
    return f"nothing is claimed{f' of {named}' * bool(pairs)}. {' '.join(reasons)}"


def trust(digest: Digest) -> Iterator[Text]:
    task, grades = digest.scheme.task, dict[tuple[str, str], list[str]]()
    for criterion, [row, *_] in digest.by_criterion("agreement").items():
        figure = f"{units.titled(task, criterion)}: α = {units.fixed(row['alpha'])}"
        if row["low"] is not None:
            figure += f", 95% CI {units.fixed(row['low'])} to {units.fixed(row['high'])}"
        figures = grades.setdefault(_grade(row), [])
        figures.append(units.titled(task, criterion) if row["alpha"] is None else figure)
    for (said, style), figures in grades.items():
        yield Text(said.format("; ".join(figures)), style, cited("agreement"))
    raters, checks = digest.raters, []
    if raters.get("known"):
        known = counted(raters["known"], "known answer")
        checks.append(f"got {units.percent(raters['accuracy'])} of {known} right")
    if raters.get("repeats"):
        repeats = counted(raters["repeats"], "repeated item")
        checks.append(
            f"agreed with themselves {units.percent(raters['self_agreement'])} on {repeats}"
        )
    if checks:
        yield Text(f"The raters who count {series(checks)}.", queries=cited("raters"))


def _grade(row: Row) -> tuple[str, str]:
    if row["alpha"] is None:
        why = "all ratings are the same" if row["items"] else "no item has two ratings"
        return f"Agreement is unknown, since {why} ({{}}).", "caution"
    if row["items"] < FEWEST_ITEMS:
        return "Too few items have two ratings to say how well raters agree ({}).", "caution"
    if row["alpha"] >= RELIABLE and (row["low"] or 0) >= TENTATIVE:
        return "Raters agree well enough to rely on a single rating ({}).", "claim"
    if row["alpha"] >= TENTATIVE:
        return (
            "Raters agree well enough for tentative conclusions from a single rating ({}).",
            "claim",
        )
    if (row["low"] or 0) > 0:
        return (
            "Raters agree more than by chance, but too little to rely on a single rating ({}). "
            "Means over many items can still be sound.",
            "caution",
        )
    return "Raters may agree no more than by chance ({}). Look at the guidelines.", "caution"


def _stands_out(row: Row) -> bool:
    return bool(row["holm_p"] < ALPHA)


def _pair(task: Task, row: Row) -> str:
    """Its systems keep their order, whichever is better."""
    size, interval = units.difference(task, row["difference"], row["low"], row["high"])
    one, other, sure = (
        row["system"],
        row["other_system"],
        f"95% CI {interval}, {p_is(row['holm_p'])}",
    )
    unit = "of the votes" if task == "pairwise" else units.unit_of_difference(task)
    if not _stands_out(row):
        return f"no clear difference for {one} against {other} ({size} {unit}, {sure})."
    is_higher = row["difference"] > 0
    if task == "pairwise":
        way = "was preferred" if is_higher else "lost"
        return f"{one} {way} to {other}, with {size} {unit} ({sure})."
    way = "higher" if is_higher else "lower"
    return f"{size.lstrip('+−')} {unit} {way} with {one} than with {other} ({sure})."


def _lead(rows: list[Row]) -> Iterator[str]:
    """A pair that could not be tested is one in which the leader is not clearly ahead."""
    for best, _ in Counter(row["system"] for row in rows if not row["doubt"]).most_common(1):
        met = [row for row in rows if best in (row["system"], row["other_system"])]
        close = [
            row["other_system"] if row["system"] == best else row["system"]
            for row in met
            if row["system"] != best or row["doubt"] or not _stands_out(row)
        ]
        if not close:
            yield f"{best} is clearly ahead of all {len(met)} others."
        elif len(close) == len(met):
            yield f"{best} leads, but is clearly ahead of none of the {len(met)} others."
        else:
            yield (
                f"{best} leads. It is clearly ahead of {len(met) - len(close)} of the {len(met)} "
                f"others, but not of {series(close, 'or')}."
            )
