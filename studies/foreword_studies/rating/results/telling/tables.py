"""The systems side by side, and the raters' agreement."""

from collections import Counter
from collections.abc import Iterator

from foreword_studies.rating.results.criteria import STANDARDISED, better_first, is_lower_better
from foreword_studies.rating.results.telling import units
from foreword_studies.rating.results.telling.digest import Digest, Row, cited
from foreword_studies.reporting.charts.plots import Easel, Span
from foreword_studies.reporting.parts import Block, Figure, Table
from foreword_studies.reporting.wording import probability

ALL_PAIRS_UP_TO = 15
KINDS_OF_ERROR = 6
_NO_SYSTEM = "All texts"


def systems(digest: Digest, easel: Easel) -> Iterator[Block]:
    yield from _scores(digest, easel)
    yield from _strengths(digest, easel)
    yield from _differences(digest)
    yield from _errors(digest)


def agreement(digest: Digest) -> Iterator[Block]:
    task = digest.scheme.task
    found = [row for rows in digest.by_criterion("agreement").values() for row in rows]
    first = f"first {digest.scheme.min_raters}"
    rows = [
        [
            units.titled(task, row["criterion"]),
            row["level"],
            first if row["basis"] == "first" else "all",
            units.fixed(row["alpha"], 3),
            units.between(units.fixed(row["low"]), units.fixed(row["high"])),
            f"{row['items']:,}",
            f"{row['ratings']:,}",
        ]
        for row in found
    ]
    note = "1 is perfect agreement, and 0 is chance. Each criterion's first row fits it best."
    if any(row["basis"] == "first" for row in found):
        note += (
            f" Further raters went to the items on which the {first} differed. So alpha on all "
            f"ratings leans towards the hard items, and that on each item's {first} does not."
        )
    elif digest.raters.get("is_imported") and any(
        row["ratings"] % (row["items"] or 1) for row in found
    ):
        note += " Items have unequal numbers of ratings. If hard ones got more, it leans to them."
    if rows:
        columns = ("Criterion", "Level", "Ratings of an item", "α", "95% CI", "Items", "Ratings")
        yield Table("Krippendorff’s alpha", columns, rows, cited("agreement"), note, worded=3)


def _name(row: Row, rows: list[Row]) -> str:
    return str(row["system"] or (_NO_SYSTEM if len(rows) == 1 else "No system"))


def _scores(digest: Digest, easel: Easel) -> Iterator[Block]:
    task, charts, cells = digest.scheme.task, [], []
    for criterion, rows in digest.by_criterion("scores").items():
        if (task, criterion) == ("mqm", STANDARDISED):
            continue
        title, spans = units.titled(task, criterion), []
        for row in rows[::-1] if is_lower_better(task, criterion) else rows:
            ends = [row["score"], row["low"], row["high"]]
            known = (row["score"] if end is None else end for end in ends)
            spans.append((_name(row, rows), Span(*(units.in_units(task, end) for end in known))))
            mean, low, high = (units.score(task, end) for end in ends)
            sizes = f"{row['items']:,}", f"{row['ratings']:,}"
            cells.append([_name(row, rows), title, mean, units.between(low, high), *sizes])
        charts += [easel.ranking(title, units.axis(task), spans)] * (len(rows) > 1)
    if charts:
        caption = "Means with 95% intervals. Two that overlap can still differ clearly."
        yield Figure(caption, charts, cited("scores"))
    if cells:
        note = (
            f"{units.axis(task)}. Each text weighs the same, however many raters it had. Intervals "
            "are bootstrapped over authors or else texts, and take the raters as given."
        )
        columns = ("System", "Criterion", "Mean", "95% CI", "Texts", "Ratings")
        yield Table("Means by system", columns, cells, cited("scores"), note, worded=2)


def _strengths(digest: Digest, easel: Easel) -> Iterator[Block]:
    found, charts, cells = digest.by_criterion("strengths"), [], []
    for criterion, rows in found.items():
        title = units.titled("pairwise", criterion)
        spans = [
            (row["system"], Span(*(row["strength"] + n * (row["se"] or 0) for n in (0, -1, 1))))
            for row in rows
        ]
        charts.append(easel.ranking(title, "Strength, in log odds", spans))
        cells += [[row["system"], title, *strength_cells(row)] for row in rows]
    if cells:
        caption = "Bradley-Terry strengths, with one standard error on either side."
        yield Figure(caption, charts, cited("strengths"))
        note = f"Each pair of texts weighs the same. {about_strengths(digest.rows['strengths'])}"
        columns = ("System", "Criterion", *STRENGTH_COLUMNS)
        yield Table("Strengths by system", columns, cells, cited("strengths"), note, worded=2)


STRENGTH_COLUMNS = ("Strength", "SE", "Wins", "Losses", "Ties")


def strength_cells(row: Row) -> list[str]:
    record = (f"{row[key]:,}" for key in ("wins", "losses", "ties"))
    return [units.fixed(row["strength"]), units.fixed(row["se"]), *record]


def about_strengths(rows: list[Row]) -> str:
    said = "A lead of 1 wins 73% of the votes."
    if any(row["league"] > 1 for row in rows):
        said += " Some never met, even through others, and their strengths cannot be compared."
    if any(row["shrunk"] for row in rows):
        said += " Some never lost or never won, so a prior keeps the strengths finite."
    return said


def _differences(digest: Digest) -> Iterator[Block]:
    task, cells, formulas, is_cut = digest.scheme.task, [], [], False
    for criterion, rows in digest.by_criterion("differences").items():
        tested = [row for row in rows if not row["doubt"]]
        if len(tested) > ALL_PAIRS_UP_TO:
            wins = Counter(better_first(task, row)["system"] for row in tested)
            [(best, _)], is_cut = wins.most_common(1), True
            tested = [row for row in tested if best in (row["system"], row["other_system"])]
        for row in tested:
            formulas.append(row["formula"])
            size = units.difference(task, row["difference"], row["low"], row["high"])
            test = units.fixed(row["df"], 1), probability(row["p"]), probability(row["holm_p"])
            sides = f"{row['system']} against {row['other_system']}"
            cells.append([sides, units.titled(task, criterion), *size, *test])
    if cells:
        models = list(dict.fromkeys(formulas))
        size_is = "Votes won" if task == "pairwise" else "Difference"
        note = (
            f"From mixed models: {'; '.join(models[:3])}{' and others' * (len(models) > 3)}. "
            "They allow for who wrote and rated what, so they can differ from the plain means. "
            "Holm’s method corrects p for all of the round’s comparisons. Intervals are not "
            f"corrected.{' A tie is half a vote each.' * (task == 'pairwise')}"
            f"{' Only the leader’s are listed: system_differences has all.' * is_cut}"
        )
        columns = ("Comparison", "Criterion", size_is, "95% CI", "df", "p", "Holm p")
        yield Table("Differences between systems", columns, cells, cited("differences"), note, 2)


def _errors(digest: Digest) -> Iterator[Block]:
    totals, found = dict[str, float](), digest.rows["errors"]
    for row in found:
        totals[row["kind"]] = totals.get(row["kind"], 0) + row["penalty"]
    kinds = sorted(totals, key=totals.__getitem__, reverse=True)[:KINDS_OF_ERROR]
    ranked, cells = digest.by_criterion("scores").get("penalty", [])[::-1], []
    for system in ranked if found else ():
        own = {row["kind"]: row["penalty"] for row in found if row["system"] == system["system"]}
        shares = [*(own.pop(kind, 0) for kind in kinds), sum(own.values())]
        cells.append([_name(system, ranked), *map(units.fixed, shares)])
    if cells:
        note = "A row adds up to the system’s penalty. mqm_categories has each category."
        yield Table(
            "Penalty by kind of error", ("System", *kinds, "The rest"), cells, cited("errors"), note
        )
