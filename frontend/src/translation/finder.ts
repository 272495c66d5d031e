/** The bar that filters segments, and finds and replaces text in them. */
import { announce, element } from "../page/dom.ts";
import { isSaved } from "../page/status.ts";
import type { Surface } from "../surface/surface.ts";
import type { Finding } from "../sync/protocol.ts";
import { patternFor, replacements } from "../text/search.ts";
import type { Segment } from "../text/segment.ts";
import type { Rows } from "./rows.ts";

const TYPING_PAUSE_MS = 120;
const FILE = "file:";

export class Finder {
  readonly #bar = element<HTMLFormElement>("#finder");
  readonly #rows: Rows;
  readonly #surface: () => Surface;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(rows: Rows, surface: () => Surface) {
    this.#rows = rows;
    this.#surface = surface;
    this.#bar.addEventListener("input", async ({ target }) => {
      if (target === this.#field("replacement") || target === this.#field("number")) return;
      if (target === this.#field("filter") && this.#value("filter") === "warnings")
        await this.#check();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#filter(), TYPING_PAUSE_MS);
    });
    this.#bar.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") this.close();
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      this.#filter();
      const { segments } = surface().manuscript;
      const number = Math.min(Number(this.#value("number")), segments.length);
      const first =
        event.target === this.#field("number") ? segments[number - 1] : rows.column.shown[0];
      if (first) surface().open(first);
    });
    element("#replace-here").addEventListener("click", () => this.#replaceHere());
    element("#replace-all").addEventListener("click", () => this.#replace(rows.column.shown));
    element("#close-finder").addEventListener("click", () => this.close());
    element("#find").addEventListener("click", () =>
      this.#bar.hidden ? this.open() : this.close(),
    );
  }

  open(): void {
    const selected = getSelection()?.toString().trim();
    this.#bar.hidden = false;
    element("#find").ariaPressed = "true";
    this.#listFiles();
    if (selected) this.#field("text").value = selected;
    this.#field("text").select();
    this.#field("text").focus();
    this.#filter();
  }

  close(): void {
    this.clear();
    this.#surface().open(this.#surface().segment);
  }

  /** Show every segment again. */
  clear(): void {
    this.#bar.reset();
    this.#bar.hidden = true;
    element("#find").ariaPressed = "false";
    this.#filter();
  }

  #listFiles(): void {
    const files = new Map<string, [done: number, all: number]>();
    for (const { file, confirmed, locked } of this.#surface().manuscript.segments) {
      const [done, all] = files.get(file) ?? [0, 0];
      files.set(file, [done + Number(confirmed || locked), all + 1]);
    }
    const chosen = this.#value("filter");
    const options = [...files].map(
      ([file, [done, all]]) => new Option(`${file} (${done} of ${all})`, FILE + file),
    );
    element("#files").replaceChildren(...options);
    element("#files").hidden = files.size < 2;
    this.#field("filter").value = chosen;
  }

  #field(name: string): HTMLInputElement {
    return this.#bar.elements.namedItem(name) as HTMLInputElement;
  }

  #value(name: string): string {
    return this.#field(name).value;
  }

  /** The list stays as it is until the filter changes, so no row goes while it is being edited. */
  #filter(): void {
    clearTimeout(this.#timer);
    const rows = this.#rows;
    const { manuscript, segment: open, view } = this.#surface();
    const tests: Record<string, (segment: Segment) => unknown> = {
      all: () => true,
      untranslated: ({ isTranslated, locked }) => !isTranslated && !locked,
      unconfirmed: ({ confirmed, locked }) => !confirmed && !locked,
      confirmed: ({ confirmed }) => confirmed,
      repeated: (segment) => manuscript.repeats(segment),
      notes: ({ notes }) => notes.length,
      warnings: (segment) => rows.findings.get(segment)?.length,
    };
    const pattern = patternFor({
      text: this.#value("text"),
      matchCase: this.#field("matchCase").checked,
      wholeWords: this.#field("wholeWords").checked,
    });
    const filter = this.#value("filter");
    const passes = tests[filter] ?? (({ file }: Segment) => FILE + file === filter);
    const holds = (text: string) => !pattern || text.search(pattern) >= 0;
    const shown = manuscript.segments.filter(
      (segment) => passes(segment) && (holds(segment.source) || holds(segment.text)),
    );
    const before = rows.column.shown;
    rows.pattern = pattern;
    if (shown.length === before.length && shown.every((segment, at) => segment === before[at])) {
      rows.drawAll();
    } else {
      rows.column.show(shown);
      rows.place(open, view.dom);
      scrollTo(0, 0);
    }
    this.#surface().refresh();
    const count = (segments: Segment[]) => segments.length.toLocaleString("en");
    element("#found").textContent = `${count(shown)} of ${count(manuscript.segments)}`;
  }

  async #check(): Promise<void> {
    element("#found").textContent = "Checking…";
    if (!(await isSaved()))
      return announce("Your latest text is not saved yet, so nothing was checked.", true);
    const response = await fetch(`/api${location.pathname}/checks`).catch(() => null);
    if (!response?.ok) return announce("The server did not answer, so nothing was checked.", true);
    const checked: { segment: number; findings: Finding[] }[] = await response.json();
    const byId = new Map(checked.map(({ segment, findings }) => [segment, findings]));
    for (const segment of this.#surface().manuscript.segments) {
      this.#rows.findings.set(segment, byId.get(segment.id) ?? []);
    }
  }

  /** The first press goes to a hit, so that nothing is replaced unseen. */
  #replaceHere(): void {
    const surface = this.#surface();
    const { pattern, column } = this.#rows;
    const hasHit = ({ text, locked }: Segment) => pattern && !locked && text.search(pattern) >= 0;
    const open = surface.segment;
    if (column.shown.includes(open) && hasHit(open)) this.#replace([open]);
    const others = column.shown.filter((segment) => segment !== open && hasHit(segment));
    const next = others.find(({ place }) => place > open.place) ?? others[0];
    if (next) surface.open(next);
  }

  #replace(segments: Segment[]): void {
    const { pattern } = this.#rows;
    const changes = segments.flatMap((segment) =>
      pattern && !segment.locked
        ? replacements(segment.text, pattern, this.#value("replacement")).map((change) => ({
            segment,
            ...change,
          }))
        : [],
    );
    this.#surface().rewrite(changes);
    if (changes[0]) this.#surface().open(changes[0].segment);
    const count = new Set(changes.map(({ segment }) => segment)).size;
    announce(
      count
        ? `Replaced in ${count} segment${count === 1 ? "" : "s"}. Undo takes it back.`
        : "No translation has this text.",
      true,
    );
  }
}
