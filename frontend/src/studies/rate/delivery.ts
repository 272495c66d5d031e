/** An answer stays in the browser until the server has it. The server drops a second copy. */

import { sleep } from "../../sleep.ts";
import type { Answer, Mark, Reply } from "./screen.ts";

const RETRY_MS = 1500;
const PATIENCE_MS = 20_000;

export interface Draft extends Omit<Answer, "marks"> {
  marks: Mark[] | null;
  /** Enter has been pressed, so it is to be delivered without asking again. */
  isSent: boolean;
}

export class Drawer {
  readonly #name: string;

  constructor(name: string) {
    this.#name = `foreword.rating.${name}`;
  }

  draft(): Draft | null {
    return JSON.parse(localStorage.getItem(this.#name) ?? "null");
  }

  /** A second tab, which may be behind, does not overwrite an answer that is on its way. */
  keep(draft: Draft): void {
    if (this.draft()?.isSent && !draft.isSent) return;
    localStorage.setItem(this.#name, JSON.stringify(draft));
  }

  /** Without a turn, whatever is there goes. */
  drop(turn?: string): void {
    if (turn === undefined || this.draft()?.turn === turn) localStorage.removeItem(this.#name);
  }
}

export type Outcome = Reply & { refusal?: string };

/** Without an answer, it asks for the present turn. Null means that trying again may help. */
export async function attempt(link: string, answer?: Answer): Promise<Outcome | null> {
  const response = await fetch(answer ? `${link}/answers` : link, {
    method: answer ? "POST" : "GET",
    headers: { Accept: "application/json", "Content-Type": "application/json" },
    body: answer && JSON.stringify(answer),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!response || !body || response.status >= 500) return null;
  if (response.status === 404) return { go: link };
  return response.ok ? body : { refusal: body.detail };
}

export async function exchange(
  link: string,
  failed: () => void,
  answer?: Answer,
): Promise<Outcome> {
  for (;;) {
    const outcome = await attempt(link, answer);
    if (outcome) return outcome;
    failed();
    await sleep(RETRY_MS);
  }
}
