/** Buttons and keys run the same commands. The page's sheet of keys is what binds them. */

import { element } from "../../page/dom.ts";

export type Commands = Record<string, () => unknown>;

const TYPED_IN = "textarea, select, input:not([type=range], [type=checkbox]), dialog";
const PRESSED = "button, a, summary, [type=checkbox]";

export function bindControls(root: HTMLElement, commands: Commands): void {
  const byKey = new Map<string, string>();
  for (const key of document.querySelectorAll<HTMLElement>("#replay-keys [data-key]"))
    byKey.set(key.dataset.key ?? "", key.dataset.runs ?? "");
  root.addEventListener("click", ({ target }) => {
    const name = (target as Element).closest<HTMLElement>("[data-command]")?.dataset.command;
    if (name) commands[name]?.();
  });
  document.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const target = event.target as Element;
    const isOurs = root.contains(target) || target.matches("body, #done");
    if (!isOurs || ctrlKey || metaKey || altKey || target.closest(TYPED_IN)) return;
    if (key === " " && target.closest(PRESSED)) return;
    // Which sign needs Shift depends on the keyboard, and Caps Lock is not meant.
    const isSign = /^[^\p{L} ]$/u.test(key);
    const name = (shiftKey && !isSign ? "Shift+" : "") + (key.length > 1 ? key : key.toUpperCase());
    const command = commands[byKey.get(name) ?? ""];
    if (!command) return;
    event.preventDefault();
    command();
  });
}

/** A button that stays pressed. Gives the command that flips it. */
export function toggle(selector: string, changed: (isOn: boolean) => void): () => void {
  const button = element(selector);
  changed(button.ariaPressed === "true");
  return () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    changed(button.ariaPressed === "true");
  };
}

export function write(selector: string, text: string): void {
  const found = element(selector);
  if (found.textContent !== text) found.textContent = text;
}
