/** A lane on the timeline for each code that is in use, so that stretches can overlap. */

import { element, fromTemplate } from "../../page/dom.ts";
import type { Axis } from "../replay/axis.ts";
import type { Stretch } from "../replay/story.ts";

export function drawLanes(axis: Axis, codes: { title: string; stretches: Stretch[] }[]): void {
  for (const old of document.querySelectorAll(".code-lane")) old.remove();
  for (const { title, stretches } of codes.filter((code) => code.stretches.length)) {
    const lane = fromTemplate("code-lane");
    Object.assign(element("bdi", lane), { textContent: title, title });
    for (const { from, to } of stretches) {
      const [left, right] = [axis.shareAt(from), axis.shareAt(to)];
      const bar = element("div", lane).appendChild(document.createElement("span"));
      Object.assign(bar.style, { left: `${100 * left}%`, width: `${100 * (right - left)}%` });
    }
    element("#timeline .track").before(lane);
  }
}
