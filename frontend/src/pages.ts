/** What every page has: htmx, dialogs, copying and local times. */

import "htmx.org";
import { announce, element } from "./page/dom.ts";
import { Outbox } from "./sync/outbox.ts";

/** The clipboard's API is missing from pages served over plain HTTP. */
async function copy(text: string): Promise<void> {
  if (!navigator.clipboard) return void prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  announce("Copied.", true);
}

document.addEventListener("click", ({ target }) => {
  const button = (target as Element).closest<HTMLElement>("button");
  if (!button) return;
  const { opens, closes, copiesText } = button.dataset;
  if (opens) {
    const dialog = element<HTMLDialogElement>(`#${opens}`);
    dialog.showModal();
    dialog.querySelector<HTMLInputElement>("input:focus")?.select();
  }
  if (closes !== undefined) {
    button.closest("dialog")?.close();
    button.closest(".notice")?.remove();
  }
  if (copiesText) void copy(copiesText);
});

document.addEventListener("keydown", (event) => {
  const sends = event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing;
  if (sends && event.target instanceof HTMLTextAreaElement) event.target.form?.requestSubmit();
});

// A modal dialog hides the page behind it, so a refusal of its form is shown inside it.
const notice = element("#notice");
document.addEventListener("htmx:before:request", ({ target }) => {
  if ((target as Element).id === "model") return;
  if (document.querySelector("dialog[open]")) notice.replaceChildren();
  (document.querySelector("dialog[open]") ?? document.body).prepend(notice);
});
document.addEventListener("htmx:error", ({ target }) => {
  if ((target as Element).id === "model") return;
  notice.replaceChildren(element<HTMLTemplateElement>("#unreachable").content.cloneNode(true));
});

function localiseTimes(): void {
  for (const time of document.querySelectorAll("time")) {
    const format = { dateStyle: "medium", timeStyle: "short" } as const;
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, format);
  }
}
localiseTimes();
document.addEventListener("htmx:after:settle", localiseTimes);

/** A deleted document's undelivered events go too. */
async function eraseDeleted(): Promise<void> {
  const outbox = await Outbox.open();
  for (const id of await outbox.documentIds()) {
    if ((await fetch(`/api/documents/${id}`)).status === 404) await outbox.erase(id);
  }
}
if (document.querySelector(".library")) await eraseDeleted();
