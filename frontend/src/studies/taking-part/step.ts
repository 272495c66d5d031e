/** Sending the page that a participant is at. Whatever goes wrong, their answers stay on it. */

import { element } from "../../page/dom.ts";
import { sleep } from "../../sleep.ts";

export interface Held {
  held: "device" | "queue" | "preparing" | "saving" | "refused" | "failing";
  message: string;
}

/** Other scripts on the page listen for this, to finish what they have yet to deliver. */
export type Leaving = CustomEvent<{ waitFor(work: Promise<unknown>): void }>;
export const LEAVING = "foreword:leaving";
/** The step was not completed after all. */
export const STAYING = "foreword:staying";

const RETRY_MS = 2000;
const JUMP_MS = 1000;
const UNREACHABLE = "The server did not answer. Trying again.";

export function say(message: string): void {
  const line = element("#step-message");
  if (line.textContent !== message) line.textContent = message;
}

/** Keeps trying while waiting may help. Gives what the person must mend, unless the page goes on. */
export async function complete(fields: URLSearchParams): Promise<Held | null> {
  const pending: Promise<unknown>[] = [];
  const detail = { waitFor: (work: Promise<unknown>) => pending.push(work) };
  document.dispatchEvent(new CustomEvent(LEAVING, { detail }));
  let held: Held | null;
  try {
    await Promise.all(pending);
    held = await send(fields);
    while (held && !["device", "refused"].includes(held.held)) {
      say(held.message);
      await sleep(RETRY_MS);
      held = await send(fields);
    }
  } catch (error) {
    held = { held: "refused", message: (error as Error).message };
  }
  if (held) {
    say(held.message);
    document.dispatchEvent(new Event(STAYING));
  }
  return held;
}

async function send(body: URLSearchParams): Promise<Held | null> {
  const action = element("#step").getAttribute("action") ?? "";
  const options = { method: "POST", body, headers: { Accept: "application/json" } };
  const response = await fetch(action, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response || !answer) return { held: "failing", message: UNREACHABLE };
  if (response.status >= 500) return { held: "failing", message: `Not saved. ${answer.detail}` };
  if (!response.ok) return { held: "refused", message: answer.detail };
  if (answer.held) return answer;
  location.replace(answer.go);
  return null;
}

/**
 * A page's own clock stands still while the machine sleeps. To the page that looks just like a wall
 * clock that has been set, so when the two part, the server is asked for its `fact` again.
 */
export function countDown(
  seconds: number,
  fact: "seconds_left" | "seconds_to_wait",
  tick: (left: number) => void,
): void {
  const skew = () => Date.now() - performance.now();
  let [end, knownSkew, isAsking] = [performance.now() + seconds * 1000, skew(), false];
  const timer = setInterval(check, 250);
  check();

  async function ask(): Promise<void> {
    isAsking = true;
    const asked = skew();
    const options = {
      headers: { Accept: "application/json" },
      signal: AbortSignal.timeout(10_000),
    };
    const facts = await fetch(location.pathname, options)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (facts) [end, knownSkew] = [performance.now() + (facts[fact] ?? 0) * 1000, asked];
    else await sleep(RETRY_MS);
    isAsking = false;
  }

  function check(): void {
    if (!isAsking && Math.abs(skew() - knownSkew) > JUMP_MS) void ask();
    const left = Math.max(0, Math.ceil((end - performance.now()) / 1000));
    const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (element("#clock").textContent !== text) element("#clock").textContent = text;
    if (!left) clearInterval(timer);
    tick(left);
  }
}
