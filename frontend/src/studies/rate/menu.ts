/** Picking an error's category, by its group where there are many, and then its severity. */

import { announce, element } from "../../page/dom.ts";
import { codesFor, Dial } from "./keys.ts";
import { button, make } from "./make.ts";
import type { Question } from "./screen.ts";

const SEVERITIES = {
  major: "Major: it misleads, or hides the meaning",
  minor: "Minor: the meaning is still clear",
};
const ONE_DIGIT_EACH = 10;

interface Entry {
  name: string;
  hint?: string;
  pick(): void;
}

export class Menu {
  readonly #dial = new Dial();
  readonly #picked: (category: string, severity: string) => void;
  /** The first is where each error starts. */
  #pages: { title: string; entries: Entry[] }[] = [];

  constructor(categories: Question[], picked: (category: string, severity: string) => void) {
    this.#picked = picked;
    const isFlat = categories.length <= ONE_DIGIT_EACH;
    const groupOf = ({ title }: Question) => (isFlat ? title : title.replace(/\/.*/s, ""));
    const entries = [...new Set(categories.map(groupOf))].map((group) => {
      const members = categories.filter((category) => groupOf(category) === group);
      const within = members.map((member) =>
        this.#entry(member, member.title.slice(group.length + 1)),
      );
      if (members[0] && members.length === 1) return this.#entry(members[0]);
      return { name: `${group}…`, pick: () => this.#open(group, within) };
    });
    this.#pages = [{ title: "What kind of error is the selection?", entries }];
    this.#draw();
  }

  get isMidway(): boolean {
    return this.#pages.length > 1;
  }

  turn(digit: string): void {
    const entries = this.#pages.at(-1)?.entries ?? [];
    entries[this.#dial.turn(digit, codesOf(entries))]?.pick();
  }

  back(): void {
    if (this.isMidway) this.#pages.pop();
    this.#draw();
    this.say();
  }

  say(): void {
    const { title, entries = [] } = this.#pages.at(-1) ?? {};
    const codes = codesOf(entries);
    announce([title, ...entries.map(({ name }, index) => `${codes[index]} ${name}`)].join(". "));
  }

  #entry({ criterion, title, wording }: Question, name = title): Entry {
    const severities = Object.entries(SEVERITIES).map(([severity, name]) => ({
      name,
      pick: () => {
        this.#pages.length = 1;
        this.#draw();
        this.#picked(criterion, severity);
      },
    }));
    return { name: name || title, hint: wording, pick: () => this.#open(title, severities) };
  }

  #open(title: string, entries: Entry[]): void {
    this.#pages.push({ title, entries });
    this.#draw();
    this.say();
  }

  #draw(): void {
    const [menu, { title = "", entries = [] } = {}] = [element("#menu"), this.#pages.at(-1)];
    const [codes, hadFocus] = [codesOf(entries), menu.contains(document.activeElement)];
    const buttons = entries.map(({ name, hint = "", pick }, index) => {
      const made = button(codes[index] ?? "", name, pick);
      if (hint && this.isMidway) made.append(make("small", { dir: "auto" }, hint));
      else made.title = hint;
      return made;
    });
    if (this.isMidway) buttons.push(button("Esc", "Back", () => this.back()));
    this.#dial.reset();
    element("#menu-title").textContent = title;
    menu.replaceChildren(make("div", {}, ...buttons));
    if (hadFocus) buttons[0]?.focus();
  }
}

const codesOf = (entries: Entry[]): string[] => codesFor(entries.map(() => ""));
