/** Whether the text is safe, and how much of it there is. */

import { sleep } from "../sleep.ts";
import type { Standing } from "../sync/courier.ts";
import type { Undelivered } from "../sync/outbox.ts";
import type { Segment } from "../text/segment.ts";
import { announce, element, fromTemplate } from "./dom.ts";

const LABELS: Record<Standing, string> = {
  connecting: "Connecting",
  saved: "Saved",
  saving: "Saving",
  offline: "Offline",
  failing: "Not saved",
  elsewhere: "Open elsewhere",
  "signed-out": "Signed out",
  gone: "Deleted",
  halted: "Stopped",
};
/** A commit takes a few ms, so without this the label would flicker with every key. */
const SETTLE_MS = 400;
const COUNT_MS = 300;
const BUSY_MS = 5000;

let settling: ReturnType<typeof setTimeout> | undefined;
let calming: ReturnType<typeof setTimeout> | undefined;
let countIsDue = false;

/** Waits for a save that is under way. The server's copy is then what the page shows. */
export async function isSaved(): Promise<boolean> {
  while (element("#standing").dataset.standing === "saving") {
    await sleep(50);
  }
  return ["saved", "elsewhere"].includes(element("#standing").dataset.standing ?? "");
}

export function showStanding(standing: Standing, detail = ""): void {
  const pill = element("#standing");
  const was = pill.dataset.standing;
  if (standing === "saving" && was === "failing") return;
  if (standing === "saved" && was === "saving") {
    settling ??= setTimeout(() => draw(pill, standing, detail), SETTLE_MS);
  } else if (standing !== was || settling) {
    draw(pill, standing, detail);
    if (was === "offline") announce("Connected again.");
  }
}

function draw(pill: HTMLElement, standing: Standing, detail: string): void {
  clearTimeout(settling);
  settling = undefined;
  pill.dataset.standing = standing;
  pill.textContent = LABELS[standing];
  for (const banner of document.querySelectorAll<HTMLElement>("[data-when]")) {
    banner.hidden = banner.dataset.when !== standing;
  }
  element("#failure-detail").textContent = detail;
}

/** It stays for a while, since only some of an overloaded server's answers fall short. */
export function showBusy(): void {
  const pill = element("#busy");
  if (pill.hidden) announce("The server is busy, so suggestions are shorter or fewer.");
  pill.hidden = false;
  clearTimeout(calming);
  calming = setTimeout(() => pill.toggleAttribute("hidden", true), BUSY_MS);
}

export function showCounts(segments: Segment[]): void {
  if (countIsDue) return;
  countIsDue = true;
  setTimeout(() => {
    countIsDue = false;
    const sum = (side: "source" | "text", among: Segment[]) =>
      among.reduce((words, segment) => words + segment.words(side), 0);
    const count = (number: number) => number.toLocaleString("en");
    const words = sum("text", segments);
    let line = `${count(words)} word${words === 1 ? "" : "s"}`;
    if (segments[0]?.source) {
      const open = segments.filter(({ locked }) => !locked);
      const confirmed = open.filter((segment) => segment.confirmed);
      const [value, max] = [sum("source", confirmed), sum("source", open)];
      Object.assign(element("#progress"), { max: max || 1, value });
      element("#counts").title = `${line} written`;
      line = `${count(confirmed.length)} of ${count(open.length)} confirmed · ${count(value)} of ${count(max)} source words`;
    }
    element("#counts").textContent = line;
  }, COUNT_MS);
}

export function offerBack(undelivered: Undelivered, discard: () => void): void {
  const panel = fromTemplate("undelivered");
  const text = element<HTMLTextAreaElement>("textarea", panel);
  text.value = undelivered.texts.join("\n\n");
  text.addEventListener("focus", () => text.select());
  element("button", panel).addEventListener("click", () => {
    discard();
    panel.remove();
  });
  element("#banners").append(panel);
}
