/** Marking a suggestion as bad. The first press does it, and a second one says more. */

import type { Draft } from "../sync/protocol.ts";
import { announce, element } from "./dom.ts";
import { keyLabel } from "./keys.ts";
import { ask, post } from "./post.ts";

export interface Marked {
  suggestion: string;
  text: string;
  /** With the letters that the person had typed of its first word. */
  words: string;
  /** In a translation, with the target up to `words`. */
  source?: string;
  before?: string;
}

interface Rule {
  never?: string;
  write?: string;
  for?: string;
  source?: string;
}

interface Reading {
  rule: Rule | null;
  standing: boolean;
}

const SECOND_PRESS_MS = 8000;
const READ_AFTER_MS = 250;
const UNREAD: Reading = { rule: null, standing: false };
const EXAMPLE = "such as: here it is always “…”";

export class Feedback {
  readonly #document: string;
  readonly #emit: (event: Draft) => void;
  readonly #dialog = element<HTMLDialogElement>("#feedback");
  readonly #form = element<HTMLFormElement>("form", this.#dialog);
  #last: (Marked & { at: number }) | null = null;
  #offersRule = false;
  #reading = UNREAD;
  /** Fields that the person has set, which no comment changes. */
  readonly #touched = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isSending = false;

  constructor(documentId: string, emit: (event: Draft) => void) {
    this.#document = documentId;
    this.#emit = emit;
    this.#form.addEventListener("input", (event) => {
      const { name } = event.target as HTMLInputElement;
      this.#touched.add(name);
      this.#showRule();
      if (name !== "comment" && name !== "words") return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#read(), READ_AFTER_MS);
    });
    this.#field("comment").addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#form.requestSubmit();
    });
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (this.#isSending) return;
      this.#isSending = true;
      await this.#send();
      this.#isSending = false;
    });
  }

  mark(marked: Marked, offersRule: boolean): true {
    this.#emit({ type: "flag", suggestion: marked.suggestion, text: marked.text });
    this.#last = { ...marked, at: performance.now() };
    const more = offersRule ? "correct it or make a rule" : "correct it";
    announce(`Marked as bad. ${keyLabel("flag")} again to ${more}.`, true);
    return true;
  }

  /** False if nothing has just been marked. */
  sayMore(offersRule: boolean): boolean {
    if (!this.#last || performance.now() - this.#last.at > SECOND_PRESS_MS) return false;
    this.#form.reset();
    this.#touched.clear();
    this.#offersRule = offersRule;
    this.#field("words").value = this.#last.words;
    element("#feedback-rule").hidden = element("#feedback-reading").hidden = !offersRule;
    element("#feedback-message").textContent = "";
    this.#takeUp(UNREAD);
    this.#dialog.showModal();
    return true;
  }

  #field(name: string): HTMLInputElement {
    return element(`[name="${name}"]`, this.#form);
  }

  #value(name: string): string {
    return this.#field(name).value.trim();
  }

  /** The server knows which comments state a rule. */
  async #read(): Promise<void> {
    clearTimeout(this.#timer);
    if (!(this.#last && this.#offersRule)) return;
    const [comment, words] = [this.#value("comment"), this.#value("words")];
    if (!comment) return this.#takeUp(UNREAD);
    const { source, before = "", words: all } = this.#last;
    const { answer, problem } = await ask<Reading>("/api/rules/reading", {
      document: this.#document,
      comment,
      words,
      picked: words !== all,
      source,
      before: before + all.slice(0, Math.max(0, all.indexOf(words))),
    });
    if (comment !== this.#value("comment") || words !== this.#value("words")) return;
    this.#takeUp(answer ?? UNREAD);
    if (problem) element("#feedback-reading").textContent = problem;
  }

  #takeUp(reading: Reading): void {
    this.#reading = reading;
    if (!this.#touched.has("rule")) this.#field("rule").checked = reading.standing;
    if (!this.#touched.has("source")) this.#field("source").value = reading.rule?.source ?? "";
    element("#feedback-reading").textContent = reading.rule
      ? `Understood: ${worded(reading.rule)}.`
      : this.#value("comment")
        ? `No rule was understood. One is stated in words ${EXAMPLE}`
        : `A comment can state a rule, ${EXAMPLE}`;
    this.#showRule();
  }

  #rule(): Rule {
    const read = this.#reading.rule;
    const words = read?.for ?? read?.never ?? this.#value("words");
    const write = this.#value("correction") || read?.write;
    const source = this.#last?.source ? this.#value("source") : "";
    return write ? { write, for: words, source } : { never: words, source };
  }

  #showRule(): void {
    element("#feedback-wording").textContent = worded(this.#rule());
    element("#feedback-tie").hidden = !(this.#last?.source && this.#field("rule").checked);
  }

  async #send(): Promise<void> {
    await this.#read();
    if (!(this.#last && this.#dialog.open)) return;
    const { suggestion, text } = this.#last;
    const [correction, comment] = [this.#value("correction"), this.#value("comment")];
    const rule = this.#field("rule").checked && this.#rule();
    if (rule) {
      const problem = await post("/api/rules", { document: this.#document, ...rule });
      element("#feedback-message").textContent = problem;
      if (problem) return;
    }
    if (correction || comment) this.#emit({ type: "flag", suggestion, text, correction, comment });
    this.#last = null;
    this.#dialog.close();
    if (rule) announce(`Rule added: ${worded(rule)}.`, true);
    else if (correction || comment)
      announce(`Noted in the log.${this.#offersRule ? " No rule was made." : ""}`, true);
  }
}

function worded(rule: Rule): string {
  const what = rule.write
    ? `write “${rule.write}” for “${rule.for}”`
    : `never suggest “${rule.never}”`;
  return rule.source ? `${what} where the source has “${rule.source}”` : what;
}
