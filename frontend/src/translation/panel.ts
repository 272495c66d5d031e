/** Beside the text: the open segment's notes, matches and terms, and the concordance. */
import { announce, element, fromTemplate } from "../page/dom.ts";
import { showKeys } from "../page/keys.ts";
import { type Mark, richText } from "../page/rich-text.ts";
import type { FoundMatch, FoundTerm, Span } from "../sync/protocol.ts";
import { hitsIn, patternFor } from "../text/search.ts";
import { type Segment, units } from "../text/segment.ts";
import { withoutTags } from "../text/tags.ts";
import { type Bench, noteShown, take } from "./bench.ts";

export class Panel {
  readonly #bench: Bench;
  readonly #query = element<HTMLInputElement>("#concordance input");
  #matches: FoundMatch[] = [];

  constructor(bench: Bench) {
    this.#bench = bench;
    // A click on a button leaves the caret and the selection where they are.
    element("#panel").addEventListener("mousedown", (event) => {
      if ((event.target as Element).closest("button")) event.preventDefault();
    });
    element("#concordance form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#search();
    });
    this.#query.addEventListener("keydown", ({ key, isComposing }) => {
      if (key !== "Escape" || isComposing) return;
      this.#query.value = "";
      element("#concordance ul").replaceChildren();
      element("#concordance [role=status]").textContent = "";
      bench.surface().view.focus();
    });
  }

  /** `underline` is given the terms' places in the source. */
  load(segment: Segment, underline: (terms: Span[]) => void): void {
    this.#matches = [];
    const notes = segment.notes.map((note) =>
      Object.assign(document.createElement("li"), { textContent: note, dir: "auto" }),
    );
    fill("notes", notes);
    fill("matches", []);
    fill("terms", []);
    this.#bench.lookups.ask("matches", { segment: segment.id }, ({ matches = [], terms = [] }) => {
      this.#matches = matches;
      fill(
        "matches",
        matches.map((match, place) => this.#match(match, place, segment)),
      );
      fill(
        "terms",
        terms.map((term) => this.#term(term, segment)),
      );
      showKeys();
      underline(terms.map(({ start, end }) => [start, end]));
      for (const { offer } of matches) noteShown(this.#bench, offer);
      if (matches[0]) announce(`Best match: ${matches[0].score}%.`);
    });
  }

  takeMatch(place: number): void {
    const offer = this.#matches[place]?.offer;
    const whole = { from: 0, to: this.#bench.surface().segment.text.length };
    if (offer) take(this.#bench, offer, offer.text, "memory", whole);
    else announce("There is no such match.", true);
  }

  openConcordance(): void {
    const selected = getSelection()?.toString().trim();
    if (selected) this.#query.value = selected.slice(0, this.#query.maxLength);
    this.#query.focus();
    this.#query.select();
    if (selected) this.#search();
  }

  /** Starts from what is selected in the source and in the target. */
  openNewTerm(): void {
    const { segment, view } = this.#bench.surface();
    const { from, to } = view.state.selection.main;
    const selection = getSelection();
    const inSource = selection?.anchorNode?.parentElement?.closest(".source");
    const dialog = element<HTMLDialogElement>("#new-term");
    element<HTMLFormElement>("form", dialog).reset();
    element<HTMLInputElement>("[name=source]", dialog).value = inSource
      ? String(selection).trim()
      : "";
    element<HTMLInputElement>("[name=target]", dialog).value = withoutTags(
      segment.text.slice(from, to),
      segment.tags,
    ).trim();
    dialog.showModal();
    dialog.querySelector<HTMLElement>("input:invalid")?.focus();
  }

  #match(
    { score, name, differences, offer }: FoundMatch,
    place: number,
    { tags }: Segment,
  ): HTMLElement {
    const item = fromTemplate("match");
    element(".score", item).textContent = `${score}%`;
    element(".score", item).classList.toggle("exact", score === 100);
    element(".name", item).textContent = name;
    element("kbd", item).dataset.key = `match${place + 1}`;
    element(".old-source", item).hidden = score === 100;
    for (const [kind, text] of differences) {
      const part = document.createElement({ same: "span", removed: "del", added: "ins" }[kind]);
      part.append(...richText(text, tags));
      element(".old-source", item).append(part);
    }
    element(".old-target", item).append(...richText(offer.text, tags));
    element("button", item).addEventListener("click", () => this.takeMatch(place));
    return item;
  }

  #term(
    { start, end, offers, forbidden, note }: FoundTerm,
    { source, tags }: Segment,
  ): HTMLElement {
    const item = fromTemplate("term");
    const found = source.slice(units(source, start), units(source, end));
    element(".old-source", item).textContent = withoutTags(found, tags);
    element(".muted", item).textContent = note;
    const targets = element(".old-target", item);
    for (const offer of offers) {
      const button = targets.appendChild(document.createElement("button"));
      button.textContent = offer.text;
      button.addEventListener("click", () => take(this.#bench, offer, offer.text, "memory"));
    }
    for (const textContent of forbidden) {
      targets.append(
        Object.assign(document.createElement("del"), { textContent, title: "Forbidden" }),
      );
    }
    return item;
  }

  #search(): void {
    const query = this.#query.value.trim().toWellFormed();
    const pattern = patternFor({ text: query, matchCase: false, wholeWords: false });
    const marked = (text: string) =>
      richText(
        text,
        new Map(),
        hitsIn(text, pattern).map((hit): Mark => ({ ...hit, data: { hit: "" } })),
      );
    const about = { segment: this.#bench.surface().segment.id, query };
    this.#bench.lookups.ask("concordance", about, ({ hits = [] }) => {
      const items = hits.map(({ source, target, name }) => {
        const item = fromTemplate("hit");
        element(".old-source", item).append(...marked(source));
        element(".old-target", item).append(...marked(target));
        element(".name", item).textContent = name;
        return item;
      });
      element("#concordance ul").replaceChildren(...items);
      element("#concordance [role=status]").textContent = hits.length
        ? ""
        : "No memory has this text.";
    });
  }
}

function fill(id: string, items: HTMLElement[]): void {
  element(`#${id} ul`).replaceChildren(...items);
  element(`#${id}`).hidden = !items.length;
}
