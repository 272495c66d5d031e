/** A task's page: the editor, with a clock and one way out. */

import { courier, end, surface } from "../editing.ts";
import { announce, element } from "../page/dom.ts";
import { sleep } from "../sleep.ts";
import { complete, countDown, say } from "./taking-part/step.ts";

const WARNING_SECONDS = 60;
const finish = element<HTMLButtonElement>("#finish");
const clock = document.querySelector<HTMLElement>("#clock");
let isTimeUp = false;

/** Nothing is sent until the server has acknowledged all that this browser has. */
async function handIn(): Promise<void> {
  finish.disabled = true;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  suspend(true);
  let last = courier.latest;
  while (!(last && courier.isAcknowledged(last))) {
    await sleep(50);
    if (courier.latest?.client !== last?.client) last = courier.latest;
  }
  const { client, seq } = last;
  if (!(await complete(new URLSearchParams({ client, seq: String(seq) })))) return;
  if (isTimeUp) return void setTimeout(handIn, 1000); // This clock is ahead of the server's.
  finish.disabled = false;
  suspend(false);
  surface.view.focus();
}

function suspend(suspended: boolean): void {
  element("#sheet").inert = suspended;
  if (suspended && !isTimeUp) say("Saving your work.");
}

element("#step").addEventListener("submit", (event) => {
  event.preventDefault();
  void handIn();
});
for (const id of ["#handing-in", "#instructions"])
  element(id).addEventListener("close", () => finish.disabled || surface?.view.focus());
element("#sheet").addEventListener("keydown", () => finish.disabled || say(""));

if (clock) {
  countDown(Number(clock.dataset.left), "seconds_left", (left) => {
    if (left <= WARNING_SECONDS && !clock.classList.contains("late")) {
      clock.classList.add("late");
      announce("Less than a minute is left.");
    }
    if (left) return;
    isTimeUp = true;
    end();
    say("Time is up. Saving your work.");
    if (!finish.disabled) void handIn();
  });
}
