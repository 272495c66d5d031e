/** Each of a participant's pages but a task's. */

import { Outbox } from "../sync/outbox.ts";
import { eraseAudio } from "./recorder/parcels.ts";
import { measureDevice } from "./taking-part/device.ts";
import { complete, countDown, say } from "./taking-part/step.ts";

const form = document.querySelector<HTMLFormElement>("#step");
const buttons = [...(form?.querySelectorAll<HTMLButtonElement>(":scope > .actions button") ?? [])];
const isGate = form?.dataset.kind === "gate";

function enable(enabled: boolean): void {
  for (const button of buttons) button.disabled = !enabled;
}

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const entries = [...new FormData(form, event.submitter)] as [string, string][];
  enable(false);
  if (isGate) {
    for (const button of buttons) button.hidden = true;
    say("Checking your device and connection.");
    entries.push(...Object.entries(await measureDevice().catch(() => ({}))));
  }
  if (!(await complete(new URLSearchParams(entries)))) return;
  enable(true);
  for (const button of buttons) button.hidden = false;
  event.submitter?.focus();
});

if (isGate) form?.requestSubmit();
if (form?.dataset.kind === "break")
  countDown(Number(form.dataset.wait), "seconds_to_wait", (left) => enable(!left));
// The page that the Back button restores may be one that has been completed.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// The next person at this computer finds no answers.
if (document.querySelector("[data-farewell]")) sessionStorage.clear();

const erased = document.querySelector<HTMLElement>("[data-erased]")?.dataset.erased;
if (erased) {
  const [outbox, { documents, link }] = [await Outbox.open(), JSON.parse(erased)];
  for (const id of documents) await outbox.erase(id);
  await eraseAudio(link);
}
