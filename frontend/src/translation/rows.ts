/** A translation's rows: each source above its target. Only the open target has an editor. */
import { element, fromTemplate } from "../page/dom.ts";
import { type Mark, richText } from "../page/rich-text.ts";
import type { Surface } from "../surface/surface.ts";
import type { Finding } from "../sync/protocol.ts";
import { hitsIn } from "../text/search.ts";
import type { Segment } from "../text/segment.ts";
import { wordsIn } from "../text/words.ts";
import { Column } from "./column.ts";

export class Rows {
  readonly column: Column;
  readonly findings = new Map<Segment, Finding[]>();
  pattern: RegExp | null = null;
  showsOrigins = false;
  readonly #surface: () => Surface;
  readonly #sourceDrawn: () => void;
  #open: Segment | null = null;

  constructor(sheet: HTMLElement, surface: () => Surface, sourceDrawn: () => void) {
    this.#sourceDrawn = sourceDrawn;
    this.#surface = surface;
    this.column = new Column(sheet, (segment) => this.#make(segment));
  }

  /** Returns the attributes that name and describe the editor there. */
  place(segment: Segment, editor: HTMLElement): Record<string, string> {
    const left = this.#open;
    this.#open = segment;
    const row = this.column.keep(segment);
    if (!row) return {};
    const target = element(".target", row);
    target.before(editor);
    if (left !== segment) for (const each of [left, segment]) if (each) this.draw(each);
    const names = ["lang", "dir", "aria-label", "aria-describedby"];
    return Object.fromEntries(names.map((name) => [name, target.getAttribute(name) ?? ""]));
  }

  drawAll(): void {
    for (const segment of this.column.rows.keys()) this.draw(segment);
  }

  draw(segment: Segment, row = this.column.rows.get(segment)): void {
    if (!row) return;
    const { source, text, tags, place } = segment;
    const isOpen = segment === this.#open;
    const hits = (within: string): Mark[] =>
      hitsIn(within, this.pattern).map((hit) => ({ ...hit, data: { hit: "" } }));
    const words = isOpen ? wordsIn(source).map((w) => ({ ...w, data: { word: `${w.from}` } })) : [];
    const runs = this.showsOrigins ? segment.runs() : [];
    const origins = runs.map(({ origin, ...run }) => ({ ...run, data: { origin } }));
    row.classList.toggle("open", isOpen);
    element(".source", row).replaceChildren(...richText(source, tags, [...words, ...hits(source)]));
    element(".target", row).replaceChildren(...richText(text, tags, [...origins, ...hits(text)]));
    element(".number", row).textContent = String(place + 1);
    element(".target", row).ariaLabel = `Translation of segment ${place + 1}`;
    element(".confirm", row).ariaLabel = `Confirm segment ${place + 1}`;
    this.drawState(segment, row);
    if (isOpen) queueMicrotask(this.#sourceDrawn); // A new row is not on the page yet.
  }

  /** The part that every key may change. */
  drawState(segment: Segment, row = this.column.rows.get(segment)): void {
    if (!row) return;
    row.classList.toggle("confirmed", segment.confirmed);
    element(".confirm", row).ariaPressed = String(segment.confirmed);
    const messages = this.findings.get(segment)?.map(({ message }) => message) ?? [];
    const warnings = element(".warnings", row);
    if (messages.length || warnings.firstChild) {
      warnings.replaceChildren(...richText(messages.join("\n"), segment.tags));
    }
  }

  #make(segment: Segment): HTMLElement {
    const row = fromTemplate("segment-row");
    const { manuscript } = this.#surface();
    const above = manuscript.segments[segment.place - 1];
    const labels = [
      segment.context !== above?.context || segment.unit !== above.unit ? segment.context : "",
      segment.locked ? "Locked" : "",
      manuscript.repeats(segment) ? "Repeated" : "",
      segment.notes.length ? "Note" : "",
    ];
    element(".labels", row).textContent = labels.filter(Boolean).join(" · ");
    if (segment.file !== (above?.file ?? "")) row.dataset.file = segment.file;
    row.classList.toggle("locked", segment.locked);
    row.classList.toggle("ends-paragraph", /\n\s*\n/.test(segment.separator));

    const source = element(".source", row);
    source.id = `source-${segment.id}`;
    source.addEventListener("click", () => {
      if (segment !== this.#open && !getSelection()?.toString()) this.#surface().open(segment);
    });
    const target = element(".target", row);
    target.setAttribute("aria-describedby", source.id);
    target.addEventListener("focus", () => this.#surface().open(segment));
    target.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const surface = this.#surface();
      surface.open(segment, undefined, false);
      // Handing the press on lets CodeMirror place the caret, and follow a drag.
      surface.view.contentDOM.dispatchEvent(new MouseEvent("mousedown", event));
    });
    const confirm = element<HTMLButtonElement>(".confirm", row);
    confirm.disabled = segment.locked;
    confirm.addEventListener("mousedown", (event) => event.preventDefault());
    confirm.addEventListener("click", () => this.#surface().confirm(segment, !segment.confirmed));
    this.draw(segment, row);
    return row;
  }
}
