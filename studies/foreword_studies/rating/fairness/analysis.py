"""Each rater's gaps, and the round's."""

from collections import defaultdict

import numpy as np

from foreword_models.aggregation.small_samples import ROUNDING, student
from foreword_studies.rating.fairness.gaps import gap_of
from foreword_studies.rating.fairness.setting import standing
from foreword_studies.rating.results.material import Material, Rows
from foreword_studies.store.fairness_tables import PHASES, LabelledText, Notice, Phase


def analyse(material: Material) -> Rows:
    scheme = material.scheme
    dealt: dict[tuple[str, Phase], list[LabelledText]] = defaultdict(list)
    for text in material.records(LabelledText):
        dealt[text.rater, text.purpose].append(text)
    standings: dict[str, dict[int, float]] = defaultdict(dict)
    for answer in material.every_answer:
        if answer.purpose in PHASES:
            standings[answer.rater][answer.item] = standing(scheme, answer.marks)
    read = {(notice.rater, notice.notice) for notice in material.records(Notice)}
    excluded = {rater.rater for rater in material.raters if rater.excluded}
    gaps: dict[str, dict[Phase, float]] = defaultdict(dict)
    for (rater, phase), texts in dealt.items():
        found = gap_of(scheme.labels, texts, standings[rater])
        counts = found.is_telling and rater not in excluded
        if counts and found.gap is not None:
            gaps[rater][phase] = found.gap
        if found.pairs:
            whose = {"rater": rater, "purpose": phase, "counts": counts, "is_clear": found.is_clear}
            told = {"coached": (rater, "lesson") in read, "debriefed": (rater, "debrief") in read}
            yield "fairness_gaps", whose | found._asdict() | told
    coached = {rater for rater in gaps if (rater, "lesson") in read}
    groups = {"all": set(gaps), "coached": coached, "others": gaps.keys() - coached}
    for whom, raters in groups.items():
        yield from _summary(whom, [gaps[rater] for rater in sorted(raters)])


def _summary(whom: str, gaps: list[dict[Phase, float]]) -> Rows:
    measures: dict[str, list[float]] = {
        phase: [each[phase] for each in gaps if phase in each] for phase in PHASES
    }
    measures["change"] = [each["after"] - each["before"] for each in gaps if len(each) == 2]
    for measure, values in measures.items():
        if values:
            gap, low, high = student(np.array(values if np.ptp(values) > ROUNDING else values[:1]))
            # The first gap put a rater in their group, so its luck is in that group's mean.
            is_selected = whom != "all" and measure != "after"
            what = {"whom": whom, "measure": measure, "is_selected": is_selected}
            yield (
                "fairness_summary",
                what | {"raters": len(values), "gap": gap, "low": low, "high": high},
            )
