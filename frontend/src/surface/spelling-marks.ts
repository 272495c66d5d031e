/** Underlines the words that the server's dictionary lacks. */
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Hit } from "../text/search.ts";

export const setMisspelt = StateEffect.define<Hit[]>();

const MARK = Decoration.mark({ class: "misspelt" });

export const spellingMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const words = effects.findLast((effect) => effect.is(setMisspelt))?.value as Hit[] | undefined;
    if (words) return Decoration.set(words.map(({ from, to }) => MARK.range(from, to)));
    return marks.update({ filter: (from, to) => !changes.touchesRange(from, to) }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
