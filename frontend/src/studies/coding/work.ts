/** One coder's codings of one material. Nothing shows as given until the server has it. */

import { announce, element, fromTemplate } from "../../page/dom.ts";
import { ask, post, UNREACHABLE } from "../../page/post.ts";
import { type Code, Picker } from "./picker.ts";

export interface Said {
  id: string;
  kind: string;
  text: string;
  began_ms: number | null;
  ended_ms: number | null;
}

export interface Place {
  remark?: string | null;
  began_ms?: number | null;
  ended_ms?: number | null;
}

export interface Coding extends Place {
  id: string;
  code: string;
}

interface Told {
  codes: Code[];
  remarks: Said[];
  codings: Coding[];
  is_done: boolean;
}

export class Work {
  readonly remarks: Said[];
  readonly codes: Code[];
  codings: Coding[];
  /** Draws the codings. */
  changed: () => void = () => {};
  readonly #url: string;
  readonly #picker: Picker;

  static async load(): Promise<Work | null> {
    const url = element("#coding").dataset.material ?? "";
    const response = await fetch(`${url}/work`).catch(() => null);
    const told = await response?.json().catch(() => null);
    if (response?.ok && told) return new Work(url, told);
    return trouble(told?.detail ?? UNREACHABLE);
  }

  constructor(url: string, told: Told) {
    this.#url = url;
    [this.remarks, this.codes, this.codings] = [told.remarks, told.codes, told.codings];
    this.#picker = new Picker(this.codes, element("#coding").dataset.codes);
    const box = element<HTMLInputElement>("#done");
    [box.checked, box.disabled] = [told.is_done, false];
    box.addEventListener("change", async () => {
      const is_done = box.checked;
      box.ariaDisabled = "true";
      const problem = await post(`${url}/done`, { is_done, remarks: told.remarks.length }, "PUT");
      box.ariaDisabled = null;
      trouble(problem);
      if (problem) box.checked = !is_done;
      else announce(is_done ? "Marked as done." : "Marked as not done.", true);
    });
    // One change at a time, so that an older one never overtakes a newer.
    box.addEventListener("click", (event) => box.ariaDisabled && event.preventDefault());
  }

  titleOf(code: string): string {
    const found = this.codes.find(({ id }) => id === code);
    return `${found?.title ?? ""}${found?.model_labelled ? " (model-labelled)" : ""}`;
  }

  /** Asks which code to give it. `about` says what it is. */
  code(place: Place, about: string, given = () => {}): void {
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.#picker.open(about, async (code) => {
      const url = `${this.#url}/codings/${id}`;
      const { answer, problem } = await ask<Coding>(url, { ...place, code }, "PUT");
      if (!answer) return problem;
      const isSame = (other: Coding) =>
        (["code", "remark", "began_ms", "ended_ms"] as const).every((k) => other[k] === answer[k]);
      this.codings = [...this.codings.filter((other) => !isSame(other)), answer];
      given();
      this.changed();
      announce(`Coded as ${this.titleOf(code)}.`);
      return "";
    });
  }

  /** It has the button that takes the coding back, after which `next` gets the focus. */
  chip(coding: Coding, next: HTMLElement): HTMLElement {
    const [chip, title] = [fromTemplate("chip"), this.titleOf(coding.code)];
    element("bdi", chip).textContent = title;
    element("button", chip).ariaLabel = `Take back ${title}`;
    element("button", chip).addEventListener("click", async () => {
      const problem = await post(`${this.#url}/codings/${coding.id}`, {}, "DELETE");
      trouble(problem);
      if (problem) return;
      this.codings = this.codings.filter(({ id }) => id !== coding.id);
      this.changed();
      next.focus();
      announce(`Took back ${title}.`);
    });
    return chip;
  }

  /** Puts each remark's codes in its element. */
  drawChips(items: Map<string, HTMLElement>): void {
    for (const old of document.querySelectorAll(".chips .chip")) old.remove();
    for (const coding of this.codings) {
      const item = items.get(coding.remark ?? "");
      if (item) element(".chips", item).append(this.chip(coding, element(".give", item)));
    }
  }
}

function trouble(problem: string | null): null {
  Object.assign(element("#trouble"), { textContent: problem, hidden: !problem });
  return null;
}
