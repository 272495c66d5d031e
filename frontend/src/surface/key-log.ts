/** Logs keys and focus. These are plain listeners, since CodeMirror drops keys while composing. */

import type { Draft } from "../sync/protocol.ts";

type Emit = (event: Draft, t?: number) => void;
const MODIFIERS = { ctrlKey: "Ctrl", altKey: "Alt", shiftKey: "Shift", metaKey: "Meta" } as const;

export function modifiersOf(event: KeyboardEvent): string[] {
  return Object.entries(MODIFIERS).flatMap(([flag, name]) =>
    event[flag as keyof typeof MODIFIERS] ? name : [],
  );
}

export function logKeys(editor: HTMLElement, emit: Emit): void {
  for (const type of ["keydown", "keyup"] as const) {
    const log = (event: KeyboardEvent) =>
      emit(
        {
          type,
          key: event.key.slice(0, 50).toWellFormed(),
          code: event.code,
          modifiers: modifiersOf(event).join("+"),
          repeat: event.repeat,
          composing: event.isComposing,
        },
        event.timeStamp,
      );
    editor.addEventListener(type, log, { capture: true });
  }
}

export function logPageFocus(emit: Emit): void {
  for (const type of ["focus", "blur"]) {
    window.addEventListener(type, () =>
      emit({ type: "focus", target: "page", focused: type === "focus" }),
    );
  }
}
