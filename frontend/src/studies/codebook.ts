/** The researcher's pages of coding: the codebook, a code's excerpts and the coders. */

import { announce, element } from "../page/dom.ts";
import { sleep } from "../sleep.ts";
import { bindForms, refresh } from "./coding/forms.ts";

const POLL_MS = 500;
const STAGES: Record<string, string> = {
  waiting: "Starting",
  downloading: "Downloading the model",
  converting: "Converting the model",
  reading: "Reading the remarks",
  grouping: "Grouping",
  titling: "Finding titles",
  saving: "Saving",
};
let isFollowing = false;

async function followDraft(): Promise<void> {
  const address = () => document.querySelector<HTMLElement>("[data-follows]")?.dataset.follows;
  if (isFollowing) return;
  isFollowing = true;
  for (let url = address(); url; url = address()) {
    const news = await fetch(url).then(
      (response) => response.json(),
      () => null,
    );
    const stage = STAGES[news?.stage];
    // Replacing the codebook would close a dialog in which somebody is typing.
    if (news?.stage && !stage && !document.querySelector("dialog[open]")) {
      if (news.stage === "done")
        for (const form of document.querySelectorAll("main details")) form.removeAttribute("open");
      await refresh();
      if (news.stage === "done") announce("The draft is ready.", true);
    } else if (stage && address()) {
      element("#stage").textContent = stage;
      if (news.percent) element("progress").setAttribute("value", news.percent);
      else element("progress").removeAttribute("value");
    }
    await sleep(POLL_MS);
  }
  isFollowing = false;
}

function edit(button: HTMLElement): void {
  const dialog = element<HTMLDialogElement>(`#${button.dataset.edits}`);
  const [form, entry] = [element<HTMLFormElement>("form", dialog), button.closest("li")?.dataset];
  form.reset();
  form.dataset.id = entry?.id ?? "";
  element("[role=alert]", form).textContent = "";
  for (const field of form.querySelectorAll<HTMLInputElement>("[name]"))
    field.value = entry?.[field.name] ?? "";
  for (const option of form.querySelectorAll("option")) option.hidden = option.value === entry?.id;
  for (const name of form.querySelectorAll("[data-shows-name]"))
    name.textContent = entry?.name ?? "";
  dialog.showModal();
  dialog.querySelector("input")?.select();
}

document.addEventListener("click", ({ target }) => {
  const button = (target as Element).closest<HTMLElement>("[data-edits]");
  if (button) edit(button);
});

document.addEventListener("keydown", (event) => {
  const entry = (event.target as Element).closest(".entries > li");
  if (!entry || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const next = { arrowdown: entry.nextElementSibling, arrowup: entry.previousElementSibling }[key];
  const buttons = [...entry.querySelectorAll<HTMLElement>("[data-key]")];
  const button = buttons.find(({ dataset }) => dataset.key === key);
  if (next || button) event.preventDefault();
  next?.querySelector("a")?.focus();
  button?.click();
});

bindForms(followDraft);
await followDraft();
