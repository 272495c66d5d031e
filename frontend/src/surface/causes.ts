/** Why the text changed. Key events miss input methods, dictation and paste, so ask transactions. */

import { Annotation, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Cause } from "../sync/protocol.ts";
import type { Intent } from "../text/manuscript.ts";

/** On a change that Foreword's own commands make. `mirror` is one that the manuscript has already. */
export const intent = Annotation.define<Intent | "mirror">();

/** CodeMirror may wait this long on a phone before it reads a change from the page. */
const INPUT_MS = 300;
const BY_USER_EVENT: [string, Cause][] = [
  ["input.type.compose", "compose"],
  ["input.paste", "paste"],
  ["input.drop", "drop"],
  ["move.drop", "drop"],
  ["delete", "delete"],
];

let lastInput = { type: "", time: -Infinity };

export const watchInput = EditorView.domEventObservers({
  beforeinput(event) {
    lastInput = { type: event.inputType, time: performance.now() };
  },
  keydown() {
    lastInput = { type: "", time: performance.now() };
  },
});

export function causeOf(transaction: Transaction): Cause {
  const known = BY_USER_EVENT.find(([event]) => transaction.isUserEvent(event));
  if (known) return known[1];
  // CodeMirror calls every change to the page "typing", also one that an extension made.
  if (performance.now() - lastInput.time > INPUT_MS) return "external";
  if (lastInput.type === "insertReplacementText") return "correct";
  return lastInput.type.startsWith("delete") ? "delete" : "type";
}
