/** Cut, copy and paste. Beside the text, the clipboard carries the event that holds its origins. */

import { EditorView } from "@codemirror/view";
import type { Held } from "../text/manuscript.ts";
import { codePoints, type Segment, slice } from "../text/segment.ts";
import { withoutTags } from "../text/tags.ts";
import { intent } from "./causes.ts";

interface Clip {
  documentId: string;
  held: Held;
  unit?: number;
  hasTags: boolean;
}

const UNTAGGED = /[^\ue000-\uf8ff]+/g;
const FORMAT = "application/x-foreword+json";

export function clipboard(
  documentId: string,
  { unit, tags }: Segment,
  copy: (from: number, to: number) => Held,
) {
  function put(event: ClipboardEvent, view: EditorView): boolean {
    const { from, to, empty } = view.state.selection.main;
    if (empty || !event.clipboardData) return true;
    if (view.state.readOnly) {
      event.clipboardData.setData("text/plain", withoutTags(view.state.sliceDoc(from, to), tags));
      return true;
    }
    const held = copy(from, to);
    event.clipboardData.setData("text/plain", withoutTags(held.text, tags));
    event.clipboardData.setData(
      FORMAT,
      JSON.stringify({
        documentId,
        held,
        unit,
        hasTags: withoutTags(held.text, tags) !== held.text,
      }),
    );
    if (event.type === "cut") {
      view.dispatch({ changes: { from, to }, annotations: intent.of({ cause: "cut" }) });
    }
    return true;
  }

  function paste(event: ClipboardEvent, view: EditorView): boolean {
    const stored = event.clipboardData?.getData(FORMAT);
    const clip: Clip | null = stored ? JSON.parse(stored) : null;
    if (clip?.documentId !== documentId || view.state.readOnly) return false;
    // A tag means nothing outside its own paragraph, so there only the words are pasted.
    const { held } = clip;
    const stretches = held.text.matchAll(clip.hasTags && clip.unit !== unit ? UNTAGGED : /.+/gs);
    for (const { 0: text, index } of stretches) {
      const by = { ...held.by, offset: codePoints(held.text, index) };
      view.dispatch(view.state.replaceSelection(text), {
        annotations: intent.of({
          cause: "paste",
          restores: { ...slice(held, index, index + text.length), by },
        }),
        scrollIntoView: true,
      });
    }
    return true;
  }

  return [
    EditorView.domEventHandlers({ copy: put, cut: put, paste }),
    EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
  ];
}
