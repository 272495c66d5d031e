"""People and means, effects with intervals, and residuals."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import NormalDist, pstdev
from typing import NamedTuple

from markupsafe import Markup

from foreword_studies.design.checking.findings import shortened
from foreword_studies.reporting.charts.drawing import (
    Scale,
    bottom_axis,
    chart,
    left_axis,
    line,
    tag,
    thinned,
)
from foreword_studies.reporting.wording import number

WIDTH, HEIGHT, LEFT, TOP = 340, 240, 46, 28
COLUMN, LETTER = 90, 6.2
MOST_PEOPLE, MOST_POINTS = 200, 1000
RANKED_LETTERS = 22
GOLDEN = 0.618
"""Its multiples spread people evenly across a column, the same way each time."""


class Span(NamedTuple):
    middle: float
    low: float
    high: float


class Easel(NamedTuple):
    """All of a report's charts carry one mark, so that a copied one keeps it."""

    mark: str

    def people(
        self,
        title: str,
        conditions: Sequence[str],
        people: Sequence[Mapping[str, float]],
        means: Mapping[str, Span],
        is_logged: bool,
    ) -> Markup:
        width, bottom = max(WIDTH, LEFT + COLUMN * len(conditions)), HEIGHT - 24
        column = (width - LEFT) / len(conditions)
        centres = {name: LEFT + column * (n + 0.45) for n, name in enumerate(conditions)}
        values = [value for each in people for value in each.values()]
        y = Scale(values + [end for span in means.values() for end in span], bottom, TOP, is_logged)
        shapes = [*left_axis(y, LEFT, width)]
        for n, person in enumerate(thinned(people, MOST_PEOPLE)):
            shift = (n * GOLDEN % 1 - 0.5) * 20
            points = [(centres[c] + shift, y(person[c])) for c in conditions if c in person]
            path = " ".join(f"{px:.1f},{py:.1f}" for px, py in points)
            shapes += [tag("polyline", "link", points=path)] * (len(points) > 1)
            shapes += [tag("circle", "person", cx=px, cy=py, r=2.8) for px, py in points]
        said = []
        for n, (name, x) in enumerate(centres.items()):
            label = shortened(name, int(column / LETTER))
            shapes.append(tag("text", "middle strong", label, x=x, y=bottom + 17))
            own = [each[name] for each in people if name in each]
            said.append(f"{name}: {len(own)} people, from {number(min(own))} to {number(max(own))}")
            if span := means.get(name):
                x += 24 if n or len(conditions) == 1 else -24
                shapes.append(line("interval", x, y(span.low), x, y(span.high)))
                shapes.append(tag("circle", "estimate", cx=x, cy=y(span.middle), r=4.5))
                said[-1] += f", estimated mean {number(span.middle)}"
        return self._framed(title, "; ".join(said), width, HEIGHT, shapes)

    def effects(self, title: str, axis: str, effects: Sequence[tuple[str, Span]]) -> Markup:
        bottom = max(TOP + 44 * len(effects), 120)
        x = Scale([0, *(end for _, span in effects for end in span)], 12, WIDTH - 12)
        shapes = [*bottom_axis(x, TOP, bottom, axis), line("zero", x(0), TOP, x(0), bottom)]
        for n, (label, span) in enumerate(effects):
            y = TOP + (bottom - TOP) * (n + 0.65) / len(effects)
            shapes.append(tag("text", "strong", shortened(label, 50), x=12, y=y - 12))
            shapes += _bar(x, y, span)
        return self._framed(title, f"{axis}. {_spoken(effects)}", WIDTH, bottom + 40, shapes)

    def ranking(self, title: str, axis: str, ranked: Sequence[tuple[str, Span]]) -> Markup:
        labels = [shortened(label, RANKED_LETTERS) for label, _ in ranked]
        left, bottom = 12 + LETTER * max(map(len, labels)), TOP + 22 * len(ranked)
        x = Scale([end for _, span in ranked for end in span], left, WIDTH - 12)
        shapes = [*bottom_axis(x, TOP, bottom, axis)]
        for n, (label, (_, span)) in enumerate(zip(labels, ranked, strict=True)):
            y = TOP + 22 * (n + 0.5)
            shapes += [tag("text", "strong", label, x=0, y=y + 4), *_bar(x, y, span)]
        return self._framed(title, f"{axis}. {_spoken(ranked)}", WIDTH, bottom + 40, shapes)

    def residuals(self, fitted: Sequence[float], residuals: Sequence[float]) -> list[Markup]:
        spread, size = pstdev(residuals) or 1, len(residuals)
        scaled = [each / spread for each in residuals]
        quantiles = [NormalDist().inv_cdf((n + 0.5) / size) for n in range(size)]
        said = (
            f"{size:,} residuals, from {number(min(scaled))} to {number(max(scaled))} standard "
            f"deviations; {sum(abs(each) > 3 for each in scaled)} beyond 3"
        )
        by_fit = sorted(zip(fitted, scaled, strict=True))
        by_rank = list(zip(quantiles, sorted(scaled), strict=True))
        return [
            self._scatter("Residuals, in standard deviations", "Fitted value", said, by_fit, 0),
            self._scatter("The same, in order of size", "Normal quantile", said, by_rank, 1),
        ]

    def _scatter(
        self, title: str, axis: str, said: str, points: Sequence[tuple[float, float]], slope: int
    ) -> Markup:
        bottom, ends = HEIGHT - 40, (points[0][0], points[-1][0])
        x = Scale(ends, LEFT, WIDTH - 8)
        y = Scale([*(py for _, py in points), *(slope * end for end in ends)], bottom, TOP)
        shapes = [*left_axis(y, LEFT, WIDTH - 8), *bottom_axis(x, TOP, bottom, axis)]
        shapes.append(line("zero", x(ends[0]), y(slope * ends[0]), x(ends[1]), y(slope * ends[1])))
        drawn = thinned(points, MOST_POINTS)
        shapes += [tag("circle", "person", cx=x(px), cy=y(py), r=2.2) for px, py in drawn]
        return self._framed(title, f"{axis} across. {said}", WIDTH, HEIGHT, shapes)

    def _framed(
        self, title: str, said: str, width: int, height: int, shapes: Iterable[Markup]
    ) -> Markup:
        heading = tag("text", "title", shortened(title, int(width / LETTER)), x=0, y=12)
        mark = [tag("text", "mark end", self.mark, x=width, y=TOP - 3)] * bool(self.mark)
        description = ". ".join(filter(None, (self.mark, title, said)))
        return chart(
            description + ".", width, height, [heading, *shapes, *mark], "wide" * (width > WIDTH)
        )


def strip(span: Span, reach: float) -> Markup:
    """An interval for a table's cell. All that share a `reach` share a scale."""
    x = Scale((-reach, reach), 0, 110)
    cut = Span(*(max(-reach, min(reach, each)) for each in span))
    said = f"From {span.low:.2f} to {span.high:.2f} standard deviations"
    return chart(said, 110, 18, [line("zero", x(0), 0, x(0), 18), *_bar(x, 9, cut)])


def _spoken(spans: Sequence[tuple[str, Span]]) -> str:
    return "; ".join(
        f"{label}: {number(span.middle)}, from {number(span.low)} to {number(span.high)}"
        for label, span in spans
    )


def _bar(x: Scale, y: float, span: Span) -> list[Markup]:
    dot = tag("circle", "estimate", cx=x(span.middle), cy=y, r=4)
    return [line("interval", x(span.low), y, x(span.high), y), dot]
