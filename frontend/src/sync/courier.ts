/** Gets every event to the server once and in order, or else hands its text back. */

import { sleep } from "../sleep.ts";
import { Line } from "./line.ts";
import type { Backlog, Outbox, Undelivered } from "./outbox.ts";
import {
  type Assist,
  type Draft,
  type Explanation,
  type Found,
  GONE,
  HALTED,
  type Progress,
  type Proposal,
  type Reference,
  type ServerMessage,
  SIGNED_OUT,
  type State,
  type Suggestion,
  TAKEN_OVER,
} from "./protocol.ts";
import { missingFrom, salvage } from "./salvage.ts";

export type Standing =
  | "connecting"
  | "saved"
  | "saving"
  | "offline"
  | "failing"
  | "elsewhere"
  | "signed-out"
  | "gone"
  | "halted";

export interface Listener {
  /** The page must start again from this state. */
  opened(state: State): void;
  /** The page must take no more input until it is opened again. */
  closed(): void;
  /** The text as this page has it. */
  segments(): { id: number; text: string }[];
  imposed(assist: Assist): void;
  suggestion(message: Suggestion): void;
  explanation(message: Explanation): void;
  found(message: Found): void;
  proposed(message: Proposal | Progress): void;
  standing(standing: Standing, detail?: string): void;
  undelivered(undelivered: Undelivered): void;
}

const RETRY_MS = [100, 250, 500, 1000, 2000];
const STOPS: Record<number, Standing> = {
  [TAKEN_OVER]: "elsewhere",
  [SIGNED_OUT]: "signed-out",
  [GONE]: "gone",
  [HALTED]: "halted",
};
const MOST_PATIENCE = 32;
const CLOCK_MS = 60_000;
const WORTH_SAVING = ["edit", "accept", "confirm", "join", "split", "assist", "flag", "keep"];

type Ending = "delivered" | "refused" | "stopped";

export class Courier {
  readonly #documentId: string;
  readonly #socketPath: string;
  readonly #outbox: Outbox;
  readonly #listener: Listener;
  #own: (Backlog & { seq: number }) | null = null;
  #line: Line | null = null;
  #lastWorthSaving = 0;
  #clockDue = 0;
  /** It grows until all is saved, or a long paste on a slow link would be cut off for ever. */
  #patience = 1;
  /** What this page has and a server that was restored from a backup lacks. */
  #lost: string[] | null = null;

  constructor(documentId: string, socketPath: string, outbox: Outbox, listener: Listener) {
    this.#socketPath = socketPath;
    this.#documentId = documentId;
    this.#outbox = outbox;
    this.#listener = listener;
  }

  get hasUnsavedText(): boolean {
    return (this.#own?.events[0]?.seq ?? Infinity) <= this.#lastWorthSaving;
  }

  /** This page's latest event. Null until older pages' events have been delivered. */
  get latest(): Reference | null {
    return this.#own && { client: this.#own.client, seq: this.#own.seq };
  }

  isAcknowledged({ client, seq }: Reference): boolean {
    return this.#own?.client === client && (this.#own.events[0]?.seq ?? Infinity) > seq;
  }

  /** Older pages' events go first, under their own ids, since this page's text builds on them. */
  async run(): Promise<void> {
    for (const undelivered of await this.#outbox.undelivered(this.#documentId)) {
      this.#listener.undelivered(undelivered);
    }
    for (const backlog of await this.#outbox.backlogs(this.#documentId)) {
      if ((await this.#deliver(backlog)) === "stopped") return;
    }
    while (
      (await this.#deliver({ client: newClientId(), revision: -1, events: [] })) !== "stopped"
    ) {}
  }

  emit(draft: Draft, t = performance.now()): Reference {
    const own = this.#own;
    if (!own) return { client: "", seq: 0 };
    const event = { ...draft, seq: ++own.seq, t };
    own.events.push(event);
    this.#line?.send(event);
    this.#outbox.add(this.#documentId, own, event);
    if (WORTH_SAVING.includes(event.type)) {
      this.#lastWorthSaving = event.seq;
      if (this.#line) this.#listener.standing("saving");
    }
    return { client: own.client, seq: event.seq };
  }

  /** Keeps connecting as one client. A revision of -1 marks this page's own, new client. */
  async #deliver(backlog: Backlog): Promise<Ending> {
    let ending: Ending | undefined;
    let failures = 0;
    while (!ending) {
      const hello = {
        client: backlog.client,
        revision: backlog.revision < 0 ? null : backlog.revision,
      };
      const line: Line = new Line(this.#socketPath, hello, this.#patience, (message) => {
        failures = 0;
        ending ??= this.#receive(message, backlog, line);
        if (ending) line.close();
      });
      const code = await line.closed;
      this.#line = null;
      if (line.fellSilent) this.#patience = Math.min(2 * this.#patience, MOST_PATIENCE);
      const stop = STOPS[code];
      if (stop) ending = "stopped";
      if (code === GONE) await this.#outbox.erase(this.#documentId);
      if (stop) this.#listener.standing(stop);
      if (!ending) {
        this.#listener.standing("offline");
        await retryTime(RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] ?? 0);
      }
    }
    this.#listener.closed();
    // After a takeover the outbox still has the events, and the next page delivers them.
    if (ending === "stopped" && this.#outbox.durable) return ending;
    this.#own = null;
    const texts = this.#lost ?? salvage(backlog.events);
    this.#lost = null;
    const undelivered = { documentId: this.#documentId, client: backlog.client, texts };
    if (texts.length) this.#listener.undelivered(undelivered);
    if (ending === "refused") await this.#outbox.giveUp(undelivered);
    return ending;
  }

  #receive(message: ServerMessage, backlog: Backlog, line: Line): Ending | undefined {
    switch (message.type) {
      case "state":
        return this.#greeted(message, backlog, line);
      case "ack":
        return this.#acknowledged(message.seq, backlog);
      case "imposed":
        if (backlog === this.#own) this.#listener.imposed(message.assist);
        return;
      case "suggestion":
        if (backlog === this.#own) this.#listener.suggestion(message);
        return;
      case "explanation":
        if (backlog === this.#own) this.#listener.explanation(message);
        return;
      case "found":
        if (backlog === this.#own) this.#listener.found(message);
        return;
      case "proposal":
      case "progress":
        if (backlog === this.#own) this.#listener.proposed(message);
        return;
      case "pong":
        if (performance.now() >= this.#clockDue && backlog === this.#own) {
          this.#clockDue = performance.now() + CLOCK_MS;
          this.emit({ type: "clock", sent_t: message.t, server_ms: message.server_ms });
        }
        return;
      case "error":
        if (message.code !== "storage") return "refused";
        this.#listener.standing("failing", message.message);
        return;
    }
  }

  #greeted(state: State, backlog: Backlog, line: Line): Ending | undefined {
    if (backlog.revision < 0) {
      this.#own = Object.assign(backlog, { revision: state.revision, seq: 0 });
      this.#lastWorthSaving = 0;
      this.#listener.opened(state);
    } else if (backlog === this.#own && state.seq < this.#own.seq - backlog.events.length) {
      this.#lost = missingFrom(state.segments, this.#listener.segments());
      return "refused";
    }
    const ending = this.#acknowledged(state.seq, backlog);
    if (ending || state.conflict) return ending ?? "refused";
    for (const event of backlog.events) line.send(event);
    if (backlog === this.#own) {
      this.#line = line;
      this.#clockDue = 0; // The page's clock may have stood still while the machine slept.
      line.ping();
    }
    return;
  }

  #acknowledged(seq: number, backlog: Backlog): Ending | undefined {
    backlog.events = backlog.events.filter((event) => event.seq > seq);
    if (!backlog.events.length) this.#patience = 1;
    this.#outbox.acknowledge(this.#documentId, backlog.client, seq);
    if (backlog !== this.#own) return backlog.events.length ? undefined : "delivered";
    this.#listener.standing(this.hasUnsavedText ? "saving" : "saved");
    return;
  }
}

/** A hidden tab with a lost socket waits, or it would take the document from the tab in use. */
async function retryTime(milliseconds: number): Promise<void> {
  await sleep(milliseconds);
  if (document.hidden) {
    await new Promise((resolve) =>
      document.addEventListener("visibilitychange", resolve, { once: true }),
    );
  }
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP, except on loopback. */
export function newClientId(): string {
  const digits = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => byte % 16);
  digits[12] = 4;
  digits[16] = 8 + ((digits[16] ?? 0) % 4);
  const hex = digits.map((digit) => digit.toString(16)).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
