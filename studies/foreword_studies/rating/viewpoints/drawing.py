"""The map as SVG: a quarter of a circle, with the items within and the raters around it."""

import math
from collections.abc import Iterator

from markupsafe import Markup

from foreword_studies.design.checking.findings import shortened
from foreword_studies.reporting.charts.drawing import line, tag
from foreword_studies.store.maps import Row

SIZE, MARGIN, RADIUS = 440, 30, 320
BAR = 36
"""The length of the longest bar of raters."""


def draw(
    entries: list[Row], shortlist: list[Row], viewpoints: list[Row], directions: list[Row]
) -> Markup:
    shapes = [_arc(RADIUS * share) for share in (0.25, 0.5, 0.75, 1)]
    shapes += [line("grid", *_at(0, 0), *_at(edge, RADIUS)) for edge in (0, 90)]
    shapes.append(tag("text", "", "Further out is better", x=MARGIN, y=SIZE - 6))
    most = max(each["raters"] for each in directions)
    for each in directions:
        near, far = RADIUS + 6, RADIUS + 9 + BAR * each["raters"] / most
        shapes.append(line("raters", *_at(each["degrees"], near), *_at(each["degrees"], far)))
    for each in viewpoints:
        x, y = _at(each["degrees"], RADIUS + BAR + 26)
        shapes.append(line("ray", *_at(0, 0), *_at(each["degrees"], RADIUS)))
        shapes.append(tag("text", "viewpoint", f"V{each['viewpoint']}", x=x, y=y))
    shapes += _points(entries, {each["item"]: each["place"] for each in shortlist})
    said = "The map of viewpoints. The tables on this page have the same figures."
    labels = {"role": "group", "aria-label": said, "viewBox": f"0 0 {SIZE} {SIZE}"}
    return tag("svg", "viewpoint-map", Markup("").join(shapes), **labels)


def polar(entry: Row) -> tuple[float, float]:
    """Its direction in degrees, and its distance."""
    x, y = entry["x1"], entry["x2"]
    return math.degrees(math.atan2(y, x)), math.hypot(x, y)


def _points(entries: list[Row], places: dict[int, int]) -> Iterator[Markup]:
    """The shortlist lies on top, and only it takes the focus: the table has all the rest."""
    reach = max(polar(entry)[1] for entry in entries) or 1
    for entry in sorted(entries, key=lambda entry: -places.get(entry["item"], math.inf)):
        degrees, distance = polar(entry)
        x, y = _at(degrees, distance / reach * (RADIUS - 14))
        text, place = shortened(entry["text"] or entry["name"], 160), places.get(entry["item"])
        inner = tag("title", "", text) + tag("circle", "", cx=x, cy=y, r=10 if place else 5)
        if place:
            inner += tag("text", "", str(place), x=x, y=y)
        style, order = ("listed", 0) if place else ("unlisted", -1)
        yield tag("a", style, inner, href=f"#item-{entry['item']}", tabindex=order)


def _at(degrees: float, distance: float) -> tuple[float, float]:
    angle = math.radians(degrees)
    return MARGIN + distance * math.cos(angle), SIZE - MARGIN - distance * math.sin(angle)


def _arc(radius: float) -> Markup:
    ends = "M {:.0f} {:.0f} A {r} {r} 0 0 0 {:.0f} {:.0f}"
    return tag("path", "grid", d=ends.format(*_at(0, radius), *_at(90, radius), r=radius))
