/** Marking the source's words that decide a word of the text. */

import { announce, element } from "../../page/dom.ts";
import { excerpt } from "./passage.ts";
import { Picker } from "./picker.ts";
import type { Mark, Screen, Span, Task } from "./screen.ts";

export class Words implements Task {
  readonly #picker: Picker;
  readonly #changed: () => void;
  /** Where each marked word starts. */
  readonly #starts: Set<number | null | undefined>;
  #hasNone: boolean;

  constructor({ source, texts: [text] }: Screen, draft: Mark[] | null, changed: () => void) {
    this.#picker = new Picker("source", source, source.words, { pointed: () => this.#toggle() });
    this.#picker.holder.classList.add("active");
    this.#changed = changed;
    this.#starts = new Set(draft?.map((mark) => mark.start));
    this.#hasNone = draft?.length === 0;
    element("#focus").textContent = excerpt(text, text.highlights[0] ?? [0, text.text.length]);
    this.#draw();
  }

  marks(): Mark[] | null {
    if (!this.#starts.size && !this.#hasNone) return null;
    return this.#marked().map(([start, end]) => {
      const label = excerpt(this.#picker.passage, [start, end]);
      return { criterion: "word", label, side: "source", start, end };
    });
  }

  lack(): string | null {
    return this.marks() ? null : "Mark a word with Space, or choose “No word does” (N).";
  }

  press(key: string, extending: boolean): boolean {
    if (key === " ") this.#toggle();
    else if (key === "Escape") this.#picker.collapse();
    else if (key === "n") this.#switchNone();
    else return this.#picker.press(key, extending);
    return true;
  }

  focus(): void {
    this.#picker.holder.focus({ preventScroll: true });
  }

  #marked(): Span[] {
    return this.#picker.passage.words.filter(([start]) => this.#starts.has(start));
  }

  #toggle(): void {
    const starts = this.#picker.units.map(([start]) => start);
    const action = starts.every((start) => this.#starts.has(start)) ? "delete" : "add";
    for (const start of starts) this.#starts[action](start);
    announce(`${this.#picker.selectedText}, ${action === "add" ? "marked" : "not marked"}`);
    this.#hasNone = false;
    this.#picker.collapse();
    this.#draw();
    this.#changed();
  }

  #switchNone(): void {
    if (this.#starts.size) return void announce("Unmark the marked words first.", true);
    this.#hasNone = !this.#hasNone;
    announce(this.#hasNone ? "No word does." : "“No word does” is taken back.");
    this.#draw();
    this.#changed();
  }

  #draw(): void {
    this.#picker.paint(this.#marked().map((span) => ({ span, kind: "marked" })));
    element("#picked").textContent =
      this.marks()
        ?.map(({ label }) => label)
        .join(" · ") ?? "";
    element("#none").ariaPressed = `${this.#hasNone}`;
  }
}
