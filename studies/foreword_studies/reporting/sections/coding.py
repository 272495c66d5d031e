"""The themes in what people said, and how far their coders agreed. It quotes no remark."""

from collections.abc import Iterator

from foreword_studies.design.checking.findings import counted
from foreword_studies.reporting.evidence import Evidence, Row
from foreword_studies.reporting.parts import Block, Table, Text

SHARED_BY = 3
THEMES = f"""
WITH {{people}}, shared_terms AS (
    -- A word that few people used may be a name, and nobody has looked at this title yet.
    SELECT code, string_agg(term, ', ' ORDER BY rank) AS terms
    FROM (
        SELECT code, rank, term FROM code_terms
        GROUP BY ALL HAVING count(DISTINCT participant_id) >= {SHARED_BY}
    ) GROUP BY code
)
SELECT codebook.id, position, codebook.model_labelled,
    if(codebook.model_labelled, coalesce(terms, 'Entry ' || position), title) AS title,
    count(theme_of) FILTER (coder IS NULL) AS drafted, count(coder) AS codings,
    count(DISTINCT participant_id) FILTER (coder IS NOT NULL) AS people
FROM codebook LEFT JOIN shared_terms ON code = id
LEFT JOIN (
    SELECT theme AS theme_of, coder, participant_id
    FROM excerpts JOIN people ON people.id = participant_id
) ON theme_of = id
WHERE parent IS NULL GROUP BY ALL ORDER BY position"""
AGREEMENT = "FROM coding_agreement WHERE about <> 'codes' ORDER BY ALL"
UNITS = {"remark": "Alpha, by remark", "slice": "Alpha, by 10 s of replay"}


def blocks(evidence: Evidence) -> Iterator[Block]:
    themes = evidence.ask("themes", THEMES)
    figures = {(r["unit"], r["code"]): r for r in evidence.ask("coder-agreement", AGREEMENT)}
    units = [unit for unit in UNITS if figures.get((unit, None), {}).get("coded")]
    yield Table(
        "Themes, with their subthemes",
        ("Theme", "Remarks in the draft", "Codings", "People coded", *(UNITS[u] for u in units)),
        [
            [
                theme["title"] + " (model-labelled)" * theme["model_labelled"],
                *(f"{theme[name]:,}" for name in ("drafted", "codings", "people")),
                *(_alpha(figures.get((unit, theme["id"]))) for unit in units),
            ]
            for theme in themes
        ],
        ["themes", "coder-agreement"],
        "A model grouped the remarks in the draft, and people gave the codings. Nobody has "
        f"confirmed a model-labelled title, which has only words of {SHARED_BY} people or more.",
    )
    for unit in units:
        overall = figures[unit, None]
        yield Text(
            f"{UNITS[unit]}, over all themes: {_alpha(overall)}, from {overall['coders']} coders "
            f"on {counted(overall['units'], 'unit')}. It is Krippendorff's, with a 95% interval, "
            "on all that two coders or more marked as done, of any participant.",
            queries=["coder-agreement"],
        )
    if not units:
        yield Text(
            "No two coders have coded the same material, so agreement is unknown.", "caution"
        )


def _alpha(row: Row | None) -> str:
    if not row or row["alpha"] is None:
        return "–"
    interval = (
        row["alpha_low"] is not None and f" [{row['alpha_low']:.2f}, {row['alpha_high']:.2f}]"
    )
    return f"{row['alpha']:.2f}{interval or ''}"
