/** Questions with one answer each: scales, pairs and categories, and facts one at a time. */

import { element } from "../../page/dom.ts";
import { codesFor, Dial, isDigit } from "./keys.ts";
import { keycap, make } from "./make.ts";
import type { Mark, Question, Screen, Task } from "./screen.ts";

const DOUBLED_MS = 200;

interface Row {
  question: Question;
  codes: string[];
  group: HTMLFieldSetElement;
  inputs: HTMLInputElement[];
}

export class Choices implements Task {
  protected readonly rows: Row[];
  protected current = 0;
  readonly #dial = new Dial();
  readonly #changed: () => void;

  constructor({ questions }: Screen, draft: Mark[] | null, changed: () => void) {
    this.#changed = changed;
    this.rows = questions.map((question, index) => this.#row(question, index, draft ?? []));
    element("#task").replaceChildren(...this.rows.map(({ group }) => group));
    this.current = Math.max(0, this.#firstOpen());
  }

  marks(): Mark[] {
    return this.rows.flatMap(({ question: { criterion, labels }, inputs }) => {
      const label = labels[inputs.findIndex((input) => input.checked)];
      return label === undefined ? [] : { criterion, label };
    });
  }

  lack(): string | null {
    const open = this.#firstOpen();
    if (open < 0) return null;
    this.goTo(open);
    return `“${this.rows[open]?.question.title}” has no answer yet.`;
  }

  press(key: string): boolean {
    const row = this.rows[this.current];
    if (key === "Backspace") this.goTo(this.current - 1);
    else if (row && isDigit(key)) {
      const input = row.inputs[this.#dial.turn(key, row.codes)];
      if (!input) return true;
      input.checked = true;
      this.#changed();
      this.goTo(this.current + 1);
    } else return false;
    return true;
  }

  focus(): void {
    this.setCurrent(this.current);
    const inputs = this.rows[this.current]?.inputs ?? [];
    (inputs.find((input) => input.checked) ?? inputs[0])?.focus({ preventScroll: true });
  }

  protected goTo(index: number): void {
    this.current = Math.max(0, Math.min(index, this.rows.length - 1));
    this.focus();
    this.rows[this.current]?.group.scrollIntoView({ block: "nearest" });
  }

  protected setCurrent(index: number): void {
    this.current = index;
    this.#dial.reset();
    for (const [at, { group }] of this.rows.entries())
      group.classList.toggle("current", at === index);
  }

  #firstOpen(): number {
    return this.rows.findIndex(({ inputs }) => !inputs.some((input) => input.checked));
  }

  #row(question: Question, index: number, draft: Mark[]): Row {
    const codes = codesFor(question.names);
    const given = draft.find((mark) => mark.criterion === question.criterion)?.label;
    const inputs = question.labels.map((label) =>
      make("input", { type: "radio", name: `question-${index}`, checked: label === given }),
    );
    const options = inputs.map((input, at) => {
      const [code, name] = [codes[at] ?? "", question.names[at] ?? ""];
      input.ariaKeyShortcuts = code.length > 1 ? null : code;
      return make(
        "label",
        {},
        input,
        ...(name === code ? [] : [keycap(code)]),
        make("bdi", {}, name),
      );
    });
    const legend = make("legend", {}, make("b", { dir: "auto" }, question.title));
    legend.append(" ", make("span", { dir: "auto" }, question.wording));
    const group = make("fieldset", { className: "choice" }, legend, make("div", {}, ...options));
    group.addEventListener("focusin", () => this.setCurrent(index));
    group.addEventListener("change", this.#changed);
    group.addEventListener("click", ({ detail }) => {
      // Arrows click too, with no detail, and they must stay within the question.
      if (detail === 1 && inputs.some((input) => input.matches(":focus:checked")))
        this.goTo(index + 1);
    });
    return { question, codes, group, inputs };
  }
}

/** Seen together, facts would be judged as a whole, and by how well the text reads. */
export class Facts extends Choices {
  readonly #steps: HTMLButtonElement[];
  #last = { key: "", at: 0 };

  constructor(screen: Screen, draft: Mark[] | null, changed: () => void) {
    super(screen, draft, changed);
    this.#steps = this.rows.map((_, index) =>
      make("button", { type: "button", onclick: () => this.goTo(index) }, `${index + 1}`),
    );
    const strip = make("div", { className: "steps", role: "group", ariaLabel: "Facts" });
    strip.append(...this.#steps);
    element("#task").append(strip);
    element("#task").onchange = () => this.setCurrent(this.current);
    element("#task").onclick = ({ detail }) => detail < 2;
  }

  /** The next fact appears under the same key or pointer, so a doubled one would answer it unread. */
  override press(key: string): boolean {
    const isDoubled = key === this.#last.key && performance.now() - this.#last.at < DOUBLED_MS;
    this.#last = { key, at: performance.now() };
    return (isDigit(key) && isDoubled) || super.press(key);
  }

  protected override setCurrent(current: number): void {
    super.setCurrent(current);
    for (const [index, { group, inputs, question }] of this.rows.entries()) {
      const answer = question.names[inputs.findIndex((input) => input.checked)];
      group.hidden = index !== current;
      Object.assign(this.#steps[index] ?? {}, {
        className: answer ? "answered" : "",
        ariaCurrent: index === current ? "step" : null,
        ariaLabel: `Fact ${index + 1}: ${answer ?? "not answered"}`,
      });
    }
  }
}
