/** Cut, copy and paste. Beside the text, the clipboard carries the event that holds its origins. */

import { EditorView } from "@codemirror/view";
import type { Held } from "../text/manuscript.ts";
import { intent } from "./causes.ts";

const FORMAT = "application/x-foreword+json";

export function clipboard(documentId: string, copy: (from: number, to: number) => Held) {
  function put(event: ClipboardEvent, view: EditorView): boolean {
    const { from, to, empty } = view.state.selection.main;
    if (empty || !event.clipboardData) return true;
    if (view.state.readOnly) {
      event.clipboardData.setData("text/plain", view.state.sliceDoc(from, to));
      return true;
    }
    const held = copy(from, to);
    event.clipboardData.setData("text/plain", held.text);
    event.clipboardData.setData(FORMAT, JSON.stringify({ documentId, held }));
    if (event.type === "cut") {
      view.dispatch({ changes: { from, to }, annotations: intent.of({ cause: "cut" }) });
    }
    return true;
  }

  function paste(event: ClipboardEvent, view: EditorView): boolean {
    const stored = event.clipboardData?.getData(FORMAT);
    const clip: { documentId: string; held: Held } | null = stored ? JSON.parse(stored) : null;
    if (clip?.documentId !== documentId || view.state.readOnly) return false;
    view.dispatch(view.state.replaceSelection(clip.held.text), {
      annotations: intent.of({ cause: "paste", restores: clip.held }),
      scrollIntoView: true,
    });
    return true;
  }

  return [
    EditorView.domEventHandlers({ copy: put, cut: put, paste }),
    EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
  ];
}
