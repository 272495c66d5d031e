/** The keys and buttons that all tasks share. A button with `data-key` does what that key does. */

import { element } from "../../page/dom.ts";
import type { Desk } from "./desk.ts";
import { isDigit, keyOf } from "./keys.ts";

const DIFFERENCES = "foreword.rating.differences";

export function connect(desk: Desk): void {
  const [skipping, comment] = [element<HTMLDialogElement>("#skipping"), element("#comment")];
  const open = (id: string) => element<HTMLDialogElement>(`#${id}`).showModal();
  const always: Record<string, () => void> = {
    Enter: () => void desk.proceed(),
    g: () => open("guidelines"),
    "?": () => open("keys"),
    r: () => desk.readAloud(),
    d: () => showDifferences(localStorage.getItem(DIFFERENCES) === null),
  };
  const whileAnswering: Record<string, () => void> = {
    s: () => open("skipping"),
    c: () => {
      element("#commenting").hidden = false;
      comment.focus();
    },
  };

  function press(key: string, extending = false): boolean {
    const action = always[key] ?? (desk.isAnswering ? whileAnswering[key] : undefined);
    action?.();
    return Boolean(action) || (desk.isAnswering && desk.task.press(key, extending));
  }

  document.addEventListener("keydown", (event) => {
    const [key, target] = [keyOf(event), event.target as HTMLElement];
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isTyping = target.matches('[type="text"]');
    const isHeld = event.repeat && (key.length === 1 || /Enter|Backspace|Delete/.test(key));
    const dialog = document.querySelector<HTMLDialogElement>("dialog[open]");
    if (isHeld && (key === "Enter" || !(isTyping || dialog))) return event.preventDefault();
    if (isTyping && !(target === comment && /Enter|Escape/.test(key))) return;
    if (target === comment) desk.task.focus();
    else if (dialog === skipping && isDigit(key)) {
      const reason = dialog.querySelectorAll<HTMLElement>('[type="radio"]')[Number(key) - 1];
      reason?.click();
      reason?.focus();
    } else if (dialog) {
      if (dialog.dataset.closesWith !== key || isHeld) return;
      dialog.close();
    } else if (/^(Enter| )$/.test(key) && target.matches("button, a, summary")) return;
    else if (!press(key, event.shiftKey)) return;
    event.preventDefault();
  });

  document.addEventListener("click", (event) => {
    const button = event.composedPath().find((node) => node instanceof HTMLButtonElement);
    const key = button?.dataset.key;
    // After a click, Enter must send the answer, and not press that button again.
    if (button && event.detail && !button.closest("dialog") && desk.isAnswering) desk.task.focus();
    if (key) press(key);
  });

  element("form", skipping).addEventListener("submit", ({ currentTarget }) => {
    const form = currentTarget as HTMLFormElement;
    const given = [...new FormData(form).values()].filter(Boolean);
    form.reset();
    skipping.close();
    void desk.skip(given.join(": "));
  });

  // The selection is not the browser's own, yet people copy words to look them up.
  document.addEventListener("copy", (event) => {
    if (!document.activeElement?.matches(".passage.active")) return;
    const selected = [...document.querySelectorAll(".active .selected")];
    event.clipboardData?.setData("text/plain", selected.map((node) => node.textContent).join(""));
    event.preventDefault();
  });

  document.addEventListener("visibilitychange", () => document.hidden || void desk.catchUp());
  showDifferences(localStorage.getItem(DIFFERENCES) !== null);
}

function showDifferences(areShown: boolean): void {
  const button = document.querySelector("#differences");
  if (!button) return;
  button.ariaPressed = `${areShown}`;
  element("#texts").classList.toggle("plain", !areShown);
  if (areShown) localStorage.setItem(DIFFERENCES, "yes");
  else localStorage.removeItem(DIFFERENCES);
}
