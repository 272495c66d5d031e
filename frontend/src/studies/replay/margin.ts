/** Beside the text, in the order of their moments: what was said, noted and commented. */

import { element, fromTemplate } from "../../page/dom.ts";
import { ask } from "../../page/post.ts";
import { clockText } from "./axis.ts";
import { countUpTo, type Remark, type Said } from "./log.ts";
import type { Landmark, Player } from "./player.ts";

const KINDS = { comment: "Comment", note: "Note", review: "Said in review" };

interface Entry extends Landmark {
  item: HTMLElement;
}

export class Margin {
  readonly entries: Entry[] = [];
  readonly #list = element("#margin ol");
  readonly #player: Player;
  #current: HTMLElement | undefined;

  constructor(player: Player) {
    this.#player = player;
  }

  /** The latest that has begun. */
  get current(): HTMLElement | undefined {
    return this.#current;
  }

  addRemark(remark: Remark, item = fromTemplate("replay-remark")): void {
    const { kind, moment_ms, text, event_id } = remark;
    item.dataset.kind = kind;
    element(".kind", item).textContent = KINDS[kind];
    element(".words", item).textContent = text;
    this.#add(moment_ms, item, event_id);
  }

  addLine(said: Said): void {
    const item = fromTemplate("replay-line");
    const [words, form] = [element(".words", item), element<HTMLFormElement>("form", item)];
    const [field, button] = [
      element<HTMLTextAreaElement>("textarea", form),
      element(".correct", item),
    ];
    const show = (line: Said, isEdited: boolean) => {
      words.textContent = field.value = line.text;
      element(".kind", item).textContent = line.text === line.heard ? "Said" : "Said, corrected";
      element("[role=alert]", form).textContent = "";
      [words.hidden, button.hidden, form.hidden] = [isEdited, isEdited || !line.url, !isEdited];
    };
    let line = said;
    const close = () => {
      show(line, false);
      button.focus();
    };
    button.addEventListener("click", () => {
      this.#player.pause();
      show(line, true);
      field.focus();
    });
    form.addEventListener("reset", close);
    field.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") close();
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      form.requestSubmit();
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const { answer, problem } = await ask<Said>(line.url ?? "", { text: field.value }, "PUT");
      element("[role=alert]", form).textContent = problem;
      if (!answer) return;
      line = answer;
      close();
    });
    show(line, false);
    this.#add(said.began_ms, item);
  }

  remove(item: HTMLElement): void {
    this.entries.splice(
      this.entries.findIndex((entry) => entry.item === item),
      1,
    );
    item.remove();
  }

  follow(time: number): void {
    const item = this.entries[countUpTo(this.entries, time, ({ at }) => at) - 1]?.item;
    if (item === this.#current) return;
    this.#current?.removeAttribute("aria-current");
    item?.setAttribute("aria-current", "true");
    this.#current = item;
    const list = this.#list;
    if (!item || list.querySelector("textarea:focus")) return;
    const depth = item.offsetTop - list.scrollTop;
    if (depth < 0 || depth + item.offsetHeight > list.clientHeight)
      list.scrollTop = item.offsetTop - list.clientHeight / 3;
  }

  #add(moment: number, item: HTMLElement, eventId?: number): void {
    const { began, ended } = this.#player.story;
    const at = Math.min(Math.max(moment, began), ended);
    const button = element(".moment", item);
    button.textContent = clockText(at - began);
    button.ariaLabel = `Go to ${button.textContent}`;
    const entry = { at, id: eventId, item };
    const go = () => this.#player.goTo(entry);
    button.addEventListener("click", go);
    item
      .querySelector("p.words")
      ?.addEventListener("click", () => getSelection()?.isCollapsed && go());
    const place = countUpTo(this.entries, at, (each) => each.at);
    this.#list.insertBefore(item, this.entries[place]?.item ?? null);
    this.entries.splice(place, 0, entry);
  }
}
