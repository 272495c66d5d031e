/** One turn after another: showing it, sending its answer, and a test's feedback. */

import { announce, element } from "../../page/dom.ts";
import { sleep } from "../../sleep.ts";
import { attempt, type Drawer, exchange, type Outcome } from "./delivery.ts";
import { make } from "./make.ts";
import { showTexts, spoken } from "./passage.ts";
import type { Answer, Feedback, Task, TaskMaker, Turn } from "./screen.ts";

/** A doubled Enter must not dismiss feedback unread. */
const READING_MS = 500;
const UNREACHABLE = "The server did not answer. Nothing is lost, and this page keeps trying.";

export class Desk {
  task!: Task;
  #turn!: Turn;
  #phase: "answering" | "waiting" | "feedback" = "answering";
  readonly #link: string;
  readonly #drawer: Drawer;
  readonly #maker: TaskMaker;
  readonly #comment = element<HTMLInputElement>("#comment");

  constructor(link: string, drawer: Drawer, maker: TaskMaker, first: Turn) {
    [this.#link, this.#drawer, this.#maker] = [link, drawer, maker];
    this.#comment.addEventListener("input", () => this.#keep());
    const draft = drawer.draft();
    this.#show(first);
    if (draft?.isSent) void this.#deliver({ ...draft, marks: draft.marks ?? [] });
  }

  get isAnswering(): boolean {
    return this.#phase === "answering";
  }

  /** What Enter does. */
  async proceed(): Promise<void> {
    if (this.#phase === "feedback") {
      this.#enter("waiting");
      this.#follow(await exchange(this.#link, () => say(UNREACHABLE)));
    } else if (this.isAnswering) {
      const lack = this.task.lack();
      if (lack) return say(lack);
      const [marks, comment] = [this.task.marks() ?? [], this.#comment.value];
      await this.#deliver({ turn: this.#turn.turn, marks, comment, skipped: false });
    }
  }

  async skip(reason: string): Promise<void> {
    if (!this.isAnswering) return;
    const comment = [reason, this.#comment.value].filter(Boolean).join(": ");
    await this.#deliver({ turn: this.#turn.turn, marks: [], comment, skipped: true });
  }

  /** Another window may have gone on meanwhile. */
  async catchUp(): Promise<void> {
    if (!this.isAnswering) return;
    const [before, outcome] = [this.#turn, await attempt(this.#link)];
    const isBehind = outcome?.go || (outcome?.next && outcome.next.turn !== before.turn);
    if (isBehind && this.isAnswering && this.#turn === before) this.#follow(outcome);
  }

  readAloud(): void {
    announce(spoken(this.#turn.screen));
  }

  #show(turn: Turn): void {
    const kept = this.#drawer.draft();
    const draft = kept?.turn === turn.turn ? kept : null;
    this.#turn = turn;
    this.#enter("answering");
    showTexts(turn.screen);
    this.task = new this.#maker(turn.screen, draft?.marks ?? null, () => this.#keep());
    this.#comment.value = draft?.comment ?? "";
    element("#commenting").hidden = !this.#comment.value;
    element("#is-test").hidden = !turn.is_test;
    const total = Math.max(turn.total, turn.done + 1);
    Object.assign(element("progress"), { max: total, value: turn.done });
    element("#count").textContent = `${turn.done + 1} of up to ${total}`;
    element("#judging").dataset.turn = turn.turn;
    scrollTo(0, 0);
    element("#task").scrollTop = 0;
    this.task.focus();
    announce(`Item ${turn.done + 1}.\n${spoken(turn.screen)}`);
  }

  #keep(): void {
    const [marks, comment] = [this.task.marks(), this.#comment.value];
    this.#drawer.keep({ turn: this.#turn.turn, marks, comment, skipped: false, isSent: false });
    say("");
  }

  async #deliver({ turn, marks, comment, skipped }: Answer): Promise<void> {
    const answer = { turn, marks, comment, skipped };
    this.#enter("waiting");
    this.#drawer.keep({ ...answer, isSent: true });
    const outcome = await exchange(this.#link, () => say(UNREACHABLE), answer);
    this.#drawer.drop(turn);
    // After a reload, feedback may be about the item before the one that is shown.
    this.#follow(outcome.feedback && turn !== this.#turn.turn ? {} : outcome);
  }

  #follow({ go, next, feedback, refusal, remark }: Outcome): void {
    if (go) return void location.replace(go);
    if (feedback) return void this.#explain(feedback);
    if (next) this.#show(next);
    else {
      this.#enter("answering");
      this.#keep();
      this.task.focus();
    }
    say(refusal ?? remark ?? "");
  }

  async #explain({ correct, expected }: Feedback): Promise<void> {
    const [box, onward] = [element("#feedback"), element("#onward")];
    element("h2", box).textContent = correct ? "That is right" : "That is not the expected answer";
    element("ul", box).replaceChildren(
      ...expected.map((line) => make("li", { dir: "auto" }, line)),
    );
    box.classList.toggle("wrong", !correct);
    box.hidden = false;
    onward.ariaDisabled = "true";
    say("");
    box.focus();
    await sleep(READING_MS);
    onward.ariaDisabled = null;
    this.#phase = "feedback";
  }

  #enter(phase: "answering" | "waiting"): void {
    this.#phase = phase;
    element("#answering").inert = phase === "waiting";
    element("#texts").classList.toggle("still", phase === "waiting");
    if (phase === "answering") element("#feedback").hidden = true;
  }
}

function say(message: string): void {
  const line = element("#message");
  if (line.textContent !== message) line.textContent = message;
}
