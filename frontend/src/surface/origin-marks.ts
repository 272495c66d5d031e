/** Marks the visible text with its origins. The style sheet colours them on request. */

import { Decoration, EditorView } from "@codemirror/view";
import type { Segment } from "../text/segment.ts";

export function originMarks(segment: Segment) {
  return EditorView.decorations.of((view) =>
    Decoration.set(
      view.visibleRanges
        .flatMap(({ from, to }) => segment.runs(from, to))
        .map(({ from, to, origin }) =>
          Decoration.mark({ attributes: { "data-origin": origin } }).range(from, to),
        ),
    ),
  );
}
