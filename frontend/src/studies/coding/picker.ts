/** The dialog in which a code is chosen by typing part of its name. */

import { element, fromTemplate } from "../../page/dom.ts";
import { ask } from "../../page/post.ts";

export interface Code {
  id: string;
  parent: string | null;
  title: string;
  description: string;
  model_labelled: boolean;
}

/** Gives what went wrong, or nothing. */
type Take = (code: string) => Promise<string>;

const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

export class Picker {
  readonly #dialog = element<HTMLDialogElement>("#picker");
  readonly #field = element<HTMLInputElement>("input", this.#dialog);
  readonly #list = element("#choices");
  readonly #alert = element("[role=alert]", this.#dialog);
  readonly #codes: Code[];
  readonly #adding: string | undefined;
  /** One with no id is still to be added to the codebook. */
  #choices: Code[] = [];
  #row = 0;
  #take: Take | null = null;
  #isBusy = false;

  /** `adding` is the route that adds a code, for those who may. */
  constructor(codes: Code[], adding: string | undefined) {
    [this.#codes, this.#adding] = [codes, adding];
    this.#field.addEventListener("input", () => this.#filter());
    this.#field.addEventListener("keydown", (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
      if (by === undefined || event.isComposing) return;
      event.preventDefault();
      if (by) this.#select(this.#row + by);
      else void this.#choose(this.#row);
    });
    this.#list.addEventListener("click", ({ target }) => {
      void this.#choose([...this.#list.children].findIndex((li) => li.contains(target as Node)));
    });
  }

  open(about: string, take: Take): void {
    this.#take = take;
    element("#picked-for").textContent = about;
    this.#field.value = "";
    this.#dialog.showModal();
    this.#filter();
  }

  #path({ parent, title }: Code): string {
    const theme = this.#codes.find(({ id }) => id === parent);
    return theme ? `${theme.title} › ${title}` : title;
  }

  #filter(): void {
    const name = this.#field.value.trim();
    const typed = plain(name);
    const rank = ({ title }: Code) =>
      [plain(title) === typed, plain(title).startsWith(typed), plain(title).includes(typed)].filter(
        Boolean,
      ).length;
    this.#choices = this.#codes
      .filter((code) => typed.split(/\s+/).every((word) => plain(this.#path(code)).includes(word)))
      .sort((one, other) => rank(other) - rank(one));
    if (this.#adding && typed && !this.#choices.some(({ title }) => plain(title) === typed)) {
      const description = "Add it to the codebook";
      this.#choices.push({ id: "", parent: null, title: name, description, model_labelled: false });
    }
    const items = this.#choices.map((code, row) => {
      const item = Object.assign(fromTemplate("choice"), { id: `choice-${row}` });
      element(".code-name", item).textContent = this.#path(code);
      element(".badge", item).hidden = !code.model_labelled;
      element("p", item).textContent = code.description;
      return item;
    });
    this.#list.replaceChildren(...items);
    this.#list.hidden = !items.length;
    this.#field.ariaExpanded = String(items.length > 0);
    const lack = typed ? "No code has that in its name." : "The codebook is empty.";
    this.#alert.textContent = items.length ? "" : lack;
    this.#select(0);
  }

  #select(row: number): void {
    const items = [...this.#list.children];
    this.#row = (row + items.length) % items.length;
    for (const [place, item] of items.entries()) item.ariaSelected = String(place === this.#row);
    this.#field.setAttribute("aria-activedescendant", items[this.#row]?.id ?? "");
    items[this.#row]?.scrollIntoView({ block: "nearest" });
  }

  async #choose(row: number): Promise<void> {
    const code = this.#choices[row];
    if (!code || !this.#take || this.#isBusy) return;
    this.#isBusy = true;
    const problem = (code.id ? "" : await this.#add(code)) || (await this.#take(code.id));
    this.#isBusy = false;
    this.#alert.textContent = problem;
    if (!problem) this.#dialog.close();
  }

  async #add(code: Code): Promise<string> {
    const { answer, problem } = await ask<{ id: string }>(this.#adding ?? "", { name: code.title });
    if (answer) this.#codes.push(Object.assign(code, answer, { description: "" }));
    return problem;
  }
}
