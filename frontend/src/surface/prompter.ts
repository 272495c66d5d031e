/** Decides which of the server's suggestions reach the screen, and carries out what is done to them. */

import { EditorView } from "@codemirror/view";
import type { Marked } from "../page/feedback.ts";
import type { Assist, Draft, Explanation, Suggestion } from "../sync/protocol.ts";
import { suggested } from "../text/segment.ts";
import { withoutTags } from "../text/tags.ts";
import { firstWord } from "../text/words.ts";
import {
  begunWord,
  type Grey,
  greyField,
  greyText,
  greyTextDisplay,
  originsOf,
  percent,
  setGrey,
} from "./grey-text.ts";
import type { Surface } from "./surface.ts";
import { setWhy, whyField } from "./why.ts";

/** After a hurried silence, the model has caught up by the time that a pause is this long. */
const ASK_AGAIN_MS = 250;
/** A person who is still for this long may be stuck, and may welcome a less certain word. */
const STALL_MS = 2000;
/** A screen reader hears a suggestion only if typing pauses, so that it does not talk over it. */
const ANNOUNCE_MS = 500;
const ANSWERED = ["edit", "accept", "caret", "request"];

type Announce = (text: string, visibly?: boolean) => void;

export class Prompter {
  readonly extension;
  readonly #surface: () => Surface;
  readonly #emit: (event: Draft) => void;
  readonly #announce: Announce;
  readonly #assist: () => Assist;
  #awaited: { seq: number; asked: boolean; moved: boolean } | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #stallTimer: ReturnType<typeof setTimeout> | undefined;
  #announcedId = "";

  constructor(
    surface: () => Surface,
    emit: (event: Draft) => void,
    announce: Announce,
    assist: () => Assist,
  ) {
    this.#assist = assist;
    this.#surface = surface;
    this.#emit = emit;
    this.#announce = announce;
    this.extension = [
      greyTextDisplay(
        () => this.take("word"),
        (row) => this.#moveTo(row) && this.take("all"),
      ),
      whyField,
      EditorView.domEventObservers({
        blur: () => queueMicrotask(() => this.#surface().view.hasFocus || this.hide()),
        compositionstart: () => this.hide(),
        compositionend: (_, view) => {
          // CodeMirror reads the composed text a moment after the event.
          setTimeout(() => view.compositionStarted || this.#surface().reportCaret(), 60);
        },
      }),
    ];
  }

  get #grey(): Grey | null {
    return this.#surface().view.state.field(greyField);
  }

  /** Only the answer to the latest question may be drawn. */
  noteEvent(event: Draft, seq: number): void {
    if (!ANSWERED.includes(event.type)) return;
    const isPause = event.type === "request" && event.cause === "pause";
    clearTimeout(this.#timer);
    if (!isPause) clearTimeout(this.#stallTimer);
    if (event.type === "edit" || event.type === "accept")
      this.#stallTimer = setTimeout(() => this.#noteStall(), STALL_MS);
    this.#awaited = {
      seq,
      asked: event.type === "request" && !isPause,
      moved: event.type === "caret" || (isPause && this.#awaited?.moved === true),
    };
  }

  receive(message: Suggestion): void {
    const surface = this.#surface();
    const { view } = surface;
    const awaited = this.#awaited;
    if (message.seq !== awaited?.seq || view.compositionStarted || !view.hasFocus) return;
    clearTimeout(this.#timer);
    const { id, text, proof } = message;
    const { origins } = suggested(text, message.origins);
    // Grey text would push the line about under somebody who is only reading or selecting in it.
    const { head } = view.state.selection.main;
    if (awaited.moved && view.state.sliceDoc(head, view.state.doc.lineAt(head).to).trim()) return;
    if (id === null) {
      if (this.#grey) view.dispatch({ effects: setGrey.of(null) });
      const delay = message.wait_ms || (message.hurried ? ASK_AGAIN_MS : 0);
      if (delay) this.#timer = setTimeout(() => this.ask("pause"), delay);
      const wait = `Help comes in ${Math.ceil(message.wait_ms / 1000)} s.`;
      const none =
        this.#assist().mode === "off" ? "Suggestions are switched off." : "No suggestion here.";
      if (awaited.asked) this.#announce(message.wait_ms ? wait : none, true);
    } else if (!message.draft) {
      const rivals = message.as_list ? message.alternatives : [];
      const rows = [text, ...rivals.map((row) => row.text)];
      const first = message.confidence;
      const confidences = this.#assist().show_confidence
        ? [first, ...rivals.map((row) => row.confidence)]
        : [];
      this.#show({
        id,
        proof,
        rows,
        confidences,
        origins,
        row: 0,
        at: head,
        engaged: awaited.asked,
      });
    } else if (message.done) {
      surface.insert(text, { cause: "accept", suggestion: id, proof, origins });
    }
  }

  ask(cause: "asked" | "pause"): boolean {
    this.#emit({ type: "request", cause, ...this.#surface().selection() });
    return true;
  }

  /** Never overtakes a list that was asked for, and never brings back what was hidden. */
  askIfSilent(): void {
    if (this.#awaited && !this.#awaited.asked && !this.#grey) this.ask("pause");
  }

  take(amount: "word" | "all"): boolean {
    const grey = this.#grey;
    if (!grey) return false;
    const text = greyText(this.#surface().view.state);
    const taken = amount === "word" ? firstWord(text) : text;
    const { id: suggestion, proof } = grey;
    this.#surface().insert(taken, {
      cause: "accept",
      suggestion,
      proof,
      origins: originsOf(grey, taken),
    });
    return true;
  }

  /** In a list that opened by itself, Enter still starts a new line. */
  takeChosenRow(): boolean {
    return this.#grey?.engaged === true && this.take("all");
  }

  /** The same key closes the card. */
  explain(): true {
    if (!this.#closeWhy()) this.#emit({ type: "explain", suggestion: this.#grey?.id ?? null });
    return true;
  }

  showExplanation(why: Explanation): void {
    if (why.suggestion !== (this.#grey?.id ?? null)) return;
    clearTimeout(this.#timer);
    clearTimeout(this.#stallTimer);
    this.#surface().view.dispatch({ effects: setWhy.of(why) });
    this.#announce([why.source, why.sureness, why.length].join(" "));
  }

  /** Takes the grey text away, and says what it was. */
  withdraw(): Marked | null {
    const grey = this.#grey;
    if (!grey) return null;
    const { state } = this.#surface().view;
    const { source } = this.#surface().segment;
    const end = state.selection.main.head - begunWord(grey, state).length;
    const gap = /^\s*/.exec(begunWord(grey, state) + grey.rows[grey.row])?.[0];
    const marked = {
      suggestion: grey.id,
      text: greyText(state),
      words: this.#spoken(grey),
      ...(source ? { source, before: state.sliceDoc(0, end) + gap } : {}),
    };
    this.hide();
    return marked;
  }

  dismiss(): boolean {
    if (this.#closeWhy()) return true;
    const grey = this.#grey;
    if (grey) this.#emit({ type: "dismiss", suggestion: grey.id });
    this.hide();
    return grey !== null;
  }

  step(rows: number): boolean {
    const grey = this.#grey;
    if (!grey || grey.rows.length < 2) return false;
    return this.#moveTo((grey.row + rows + grey.rows.length) % grey.rows.length);
  }

  /** Also drops any answer that is on its way. */
  hide(): void {
    this.#awaited = null;
    clearTimeout(this.#timer);
    clearTimeout(this.#stallTimer);
    this.#closeWhy();
    if (this.#grey) this.#surface().view.dispatch({ effects: setGrey.of(null) });
  }

  #closeWhy(): boolean {
    const { view } = this.#surface();
    const isOpen = view.state.field(whyField) !== null;
    if (isOpen) view.dispatch({ effects: setWhy.of(null) });
    return isOpen;
  }

  /** A list that the person is choosing from is left alone. */
  #noteStall(): void {
    const grey = this.#grey;
    if (this.#assist().mode !== "suggest" || this.#surface().view.compositionStarted) return;
    if (!grey || (grey.rows.length === 1 && !grey.engaged)) this.ask("pause");
  }

  #spoken(grey: Grey): string {
    const { view, segment } = this.#surface();
    return withoutTags(begunWord(grey, view.state) + grey.rows[grey.row], segment.tags).trim();
  }

  #moveTo(row: number): boolean {
    const grey = this.#grey;
    if (!grey) return false;
    this.#emit({ type: "navigate", suggestion: grey.id, row });
    this.#surface().view.dispatch({ effects: setGrey.of({ ...grey, row, engaged: true }) });
    return true;
  }

  #show(grey: Grey): void {
    const before = this.#grey;
    const isSame = before?.id === grey.id && before.rows.join("\n") === grey.rows.join("\n");
    // An answer that only repeats the text has no confidence of its own.
    const confidences =
      isSame && grey.confidences[0] == null ? before.confidences : grey.confidences;
    this.#surface().view.dispatch({ effects: setGrey.of({ ...grey, confidences }) });
    const [text = "", ...alternatives] = grey.rows;
    if (!isSame) this.#emit({ type: "shown", suggestion: grey.id, text, alternatives });
    if (grey.id === this.#announcedId || grey.engaged) return;
    this.#timer = setTimeout(() => {
      this.#announcedId = grey.id;
      const [confidence] = grey.confidences;
      const sureness = confidence == null ? "" : `, ${percent(confidence)}`;
      this.#announce(`Suggestion: ${this.#spoken(grey)}${sureness}`);
    }, ANNOUNCE_MS);
  }
}
