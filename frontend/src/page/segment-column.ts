/** A translation's page: each source above its target. Only the open target has an editor. */

import type { Layout, Surface } from "../surface/surface.ts";
import type { Segment } from "../text/segment.ts";
import { element, fromTemplate } from "./dom.ts";

export class SegmentColumn implements Layout {
  readonly #rows = new Map<Segment, HTMLElement>();
  readonly #surface: () => Surface;
  #open: Segment | null = null;
  #showsOrigins = false;

  constructor(sheet: HTMLElement, segments: Segment[], surface: () => Surface) {
    this.#surface = surface;
    const column = document.createElement("ol");
    for (const [place, segment] of segments.entries()) {
      this.#rows.set(segment, column.appendChild(this.#makeRow(segment, place + 1)));
      this.#draw(segment);
    }
    sheet.replaceChildren(column);
  }

  place(segment: Segment, editor: HTMLElement): Record<string, string> {
    const left = this.#open;
    this.#open = segment;
    const row = this.#row(segment);
    const target = element(".target", row);
    row.classList.add("open");
    target.before(editor);
    if (left && left !== segment) {
      this.#row(left).classList.remove("open");
      this.#draw(left);
    }
    const names = ["lang", "dir", "aria-label", "aria-describedby"];
    return Object.fromEntries(names.map((name) => [name, target.getAttribute(name) ?? ""]));
  }

  changed(segment: Segment): void {
    const row = this.#row(segment);
    row.classList.toggle("confirmed", segment.confirmed);
    element("button", row).setAttribute("aria-pressed", String(segment.confirmed));
  }

  showOrigins(shown: boolean): void {
    this.#showsOrigins = shown;
    for (const segment of this.#rows.keys()) if (segment.text) this.#draw(segment);
  }

  #row(segment: Segment): HTMLElement {
    return this.#rows.get(segment) as HTMLElement;
  }

  #makeRow(segment: Segment, number: number): HTMLElement {
    const row = fromTemplate("segment-row");
    const source = element(".source", row);
    source.id = `source-${segment.id}`;
    source.textContent = segment.source;
    element(".number", row).textContent = String(number);
    const target = element(".target", row);
    target.setAttribute("aria-label", `Translation of segment ${number}`);
    target.setAttribute("aria-describedby", source.id);
    target.addEventListener("focus", () => this.#surface().open(segment));
    target.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const surface = this.#surface();
      surface.open(segment, undefined, false);
      // Handing the press on lets CodeMirror place the caret, and follow a drag.
      surface.view.contentDOM.dispatchEvent(new MouseEvent("mousedown", event));
    });
    source.addEventListener("click", () => {
      if (!getSelection()?.toString()) this.#surface().open(segment);
    });
    row.classList.toggle("ends-paragraph", segment.endsParagraph);
    const confirm = element("button", row);
    confirm.setAttribute("aria-label", `Confirm segment ${number}`);
    confirm.addEventListener("mousedown", (event) => event.preventDefault());
    confirm.addEventListener("click", () => this.#surface().confirm(segment, !segment.confirmed));
    return row;
  }

  #draw(segment: Segment): void {
    const marked = () =>
      segment.runs().map(({ from, to, origin }) => {
        const span = document.createElement("span");
        span.dataset.origin = origin;
        span.textContent = segment.text.slice(from, to);
        return span;
      });
    element(".target", this.#row(segment)).replaceChildren(
      ...(this.#showsOrigins ? marked() : [segment.text]),
    );
    this.changed(segment);
  }
}
