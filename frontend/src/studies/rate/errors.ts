/** MQM: errors marked in the text, and omissions in its source. */

import { announce, element } from "../../page/dom.ts";
import { isDigit } from "./keys.ts";
import { make } from "./make.ts";
import { Menu } from "./menu.ts";
import { excerpt } from "./passage.ts";
import { type Listener, Picker } from "./picker.ts";
import { type Mark, overlap, type Screen, type Side, spanOf, type Task } from "./screen.ts";
import { characters, pieces } from "./units.ts";

const NO_ERROR = "No-error";

export class Errors implements Task {
  readonly #pickers: Record<Side, Picker>;
  readonly #menu: Menu;
  readonly #changed: () => void;
  #active: Picker;
  #errors: Mark[];
  #hasNone: boolean;
  #byCharacters = false;
  #tapped: Picker | null = null;

  constructor(screen: Screen, draft: Mark[] | null, changed: () => void) {
    const listener: Listener = {
      focused: (picker) => this.#activate(picker),
      tapExtends: (picker) => this.#tapped === picker,
      pointed: (picker) => {
        this.#tapped = this.#tapped === picker ? null : picker;
        this.#activate(picker);
      },
    };
    const [source, [text]] = [screen.source, screen.texts];
    this.#pickers = {
      source: new Picker("source", source, pieces(source), listener),
      text: new Picker("text", text, pieces(text), listener),
    };
    this.#menu = new Menu(screen.questions, (category, severity) => this.#add(category, severity));
    this.#changed = changed;
    this.#errors = draft?.filter((mark) => mark.criterion !== NO_ERROR) ?? [];
    this.#hasNone = draft?.[0]?.criterion === NO_ERROR;
    this.#active = this.#pickers.text;
    this.#activate(this.#active);
    this.#draw();
  }

  marks(): Mark[] {
    return this.#hasNone ? [{ criterion: NO_ERROR, label: NO_ERROR }] : this.#errors;
  }

  lack(): string | null {
    if (this.#menu.isMidway) return "Finish marking this error, or go back with Esc.";
    return this.marks().length ? null : "Mark an error, or choose “No errors” (N).";
  }

  press(key: string, extending: boolean): boolean {
    const actions: Record<string, () => void> = {
      Escape: () => (this.#menu.isMidway ? this.#menu.back() : this.#active.collapse()),
      Backspace: () => (this.#menu.isMidway ? this.#menu.back() : this.#removeNearest()),
      Delete: () => this.#removeNearest(),
      a: () => {
        this.#active.selectAll();
        announce("All is selected.");
      },
      k: () => this.#menu.say(),
      l: () => this.#switchUnits(),
      n: () => this.#switchNone(),
      o: () => this.#pickers[this.#active.side === "text" ? "source" : "text"].holder.focus(),
    };
    if (isDigit(key)) this.#menu.turn(key);
    else if (actions[key]) actions[key]();
    else return this.#active.press(key, extending);
    return true;
  }

  focus(): void {
    this.#active.holder.focus({ preventScroll: true });
  }

  #activate(active: Picker): void {
    this.#active = active;
    for (const { holder } of Object.values(this.#pickers)) {
      holder.classList.toggle("active", holder === active.holder);
    }
  }

  #add(criterion: string, label: string): void {
    const { side, selection } = this.#active;
    if (!selection) return void announce("Nothing is selected. Omissions go in the source.", true);
    const mark = { criterion, label, side, start: selection[0], end: selection[1] };
    const isSame = (old: Mark) =>
      old.criterion === criterion && old.side === side && `${spanOf(old)}` === `${selection}`;
    this.#active.collapse();
    this.#tapped = null;
    this.#set(
      [...this.#errors.filter((old) => !isSame(old)), mark],
      `Marked ${this.#named(mark)}.`,
    );
  }

  /** The latest one under the selection, or else the latest of all. */
  #removeNearest(): void {
    const { side, selection } = this.#active;
    const isUnder = (mark: Mark) =>
      mark.side === side && overlap(spanOf(mark), selection ?? [0, 0]);
    const mark = this.#errors.findLast(isUnder) ?? this.#errors.at(-1);
    if (mark) this.#remove(mark);
  }

  #remove(gone: Mark): void {
    this.#set(
      this.#errors.filter((mark) => mark !== gone),
      `Removed ${this.#named(gone)}.`,
    );
    this.focus();
  }

  #switchNone(): void {
    if (this.#errors.length) announce("Remove the marked errors first.", true);
    else this.#set([], this.#hasNone ? "“No errors” is taken back." : "No errors.", !this.#hasNone);
  }

  #switchUnits(): void {
    this.#byCharacters = !this.#byCharacters;
    const cut = this.#byCharacters ? characters : pieces;
    for (const picker of Object.values(this.#pickers)) picker.moveBy(cut(picker.passage));
    element("#letters").ariaPressed = `${this.#byCharacters}`;
    announce(this.#byCharacters ? "By letters." : "By words.");
  }

  #set(errors: Mark[], news: string, hasNone = false): void {
    [this.#errors, this.#hasNone] = [errors, hasNone];
    this.#draw();
    this.#changed();
    announce(news);
  }

  #quoted(mark: Mark): string {
    return excerpt(this.#pickers[mark.side ?? "text"].passage, spanOf(mark));
  }

  #named(mark: Mark): string {
    return `“${this.#quoted(mark)}”, ${mark.criterion}, ${mark.label}`;
  }

  #draw(): void {
    for (const picker of Object.values(this.#pickers)) {
      const own = this.#errors.filter((mark) => mark.side === picker.side);
      picker.paint(own.map((mark) => ({ span: spanOf(mark), kind: mark.label })));
    }
    const lines = this.#errors.map((mark) => {
      const where = mark.side === "source" ? ", in the source" : "";
      const remover = make("button", { type: "button", className: "quiet danger" }, "Remove");
      remover.ariaLabel = `Remove ${this.#named(mark)}`;
      remover.onclick = () => this.#remove(mark);
      const quote = make("bdi", { className: mark.label }, this.#quoted(mark));
      return make(
        "li",
        {},
        quote,
        make("span", {}, `${mark.criterion}, ${mark.label}${where}`),
        remover,
      );
    });
    element("#errors").replaceChildren(...lines);
    element("#none").ariaPressed = `${this.#hasNone}`;
    element("#letters").ariaPressed = `${this.#byCharacters}`;
  }
}
