/** The page of a document of one's own. */

import { askIfIdle, surface, toggleOrigins } from "./editing.ts";
import { announce, element } from "./page/dom.ts";
import { isSaved } from "./page/status.ts";

const translating = element("#sheet").dataset.kind === "translation";

element("#origins").addEventListener("click", () => {
  toggleOrigins();
  surface.view.focus();
});
const title = element<HTMLInputElement>(".title");
title.addEventListener("change", () => {
  document.title = `${title.value} · Foreword`;
});
title.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  surface.view.focus();
});
async function download(href: string): Promise<void> {
  if (!(await isSaved())) {
    announce("The download would lack your latest text. Try again once it is saved.", true);
    return;
  }
  Object.assign(document.createElement("a"), { href, download: "" }).click();
  const open = translating
    ? surface.manuscript.segments.filter((s) => !s.locked && !s.confirmed)
    : [];
  const empty = open.filter((s) => !s.isTranslated).length;
  if (open.length)
    announce(`Not finished: ${empty} untranslated, ${open.length - empty} unconfirmed.`, true);
}

for (const link of document.querySelectorAll<HTMLAnchorElement>("#download, #download-word"))
  link.addEventListener("click", (event) => {
    event.preventDefault();
    void download(link.href);
  });
// The line about the model changes when a download ends, and then there is something to ask for.
document.addEventListener("htmx:after:settle", () => {
  if (element("#model").dataset.stage === "ready") askIfIdle();
});
