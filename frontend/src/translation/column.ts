/** The list of segments. Only rows near the view exist, so a long job is as quick as a short one. */
import type { Segment } from "../text/segment.ts";

const BLOCK_ROWS = 30;
const USUAL_ROW_PX = 96;

interface Block {
  segments: Segment[];
  isNear: boolean;
}

export class Column {
  /** The segments that pass the filter, in order. */
  shown: Segment[] = [];
  readonly rows = new Map<Segment, HTMLElement>();
  readonly #sheet: HTMLElement;
  readonly #makeRow: (segment: Segment) => HTMLElement;
  readonly #blocks = new Map<HTMLElement, Block>();
  readonly #observer: IntersectionObserver;
  #kept: HTMLElement | null = null;

  constructor(sheet: HTMLElement, makeRow: (segment: Segment) => HTMLElement) {
    this.#sheet = sheet;
    this.#makeRow = makeRow;
    this.#observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          const block = this.#blocks.get(target as HTMLElement);
          if (block) block.isNear = isIntersecting;
          this.#update(target as HTMLElement);
        }
      },
      { rootMargin: "100% 0px" },
    );
  }

  show(segments: Segment[]): void {
    this.shown = [...segments];
    this.#observer.disconnect();
    this.#blocks.clear();
    this.rows.clear();
    const lists = document.createDocumentFragment();
    for (let start = 0; start < segments.length; start += BLOCK_ROWS) {
      const list = lists.appendChild(document.createElement("ol"));
      const own = segments.slice(start, start + BLOCK_ROWS);
      list.style.height = `${own.length * USUAL_ROW_PX}px`;
      this.#blocks.set(list, { segments: own, isNear: start === 0 });
      this.#observer.observe(list);
    }
    this.#sheet.replaceChildren(lists);
    const [first] = this.#blocks.keys();
    if (first) this.#update(first);
  }

  /** The row of the segment being worked on, which stays however far the person scrolls. */
  keep(segment: Segment): HTMLElement | undefined {
    this.#kept = this.#listOf(segment) ?? null;
    if (this.#kept) this.#update(this.#kept);
    return this.rows.get(segment);
  }

  /** After a join or a split. */
  replace(old: Segment[], made: Segment[]): void {
    const swap = (segment: Segment) =>
      segment === old[0] ? made : old.includes(segment) ? [] : segment;
    this.shown = this.shown.flatMap(swap);
    for (const list of new Set(old.map((segment) => this.#listOf(segment)))) {
      const block = list && this.#blocks.get(list);
      if (!block) continue;
      for (const segment of block.segments) this.rows.delete(segment);
      block.segments = block.segments.flatMap(swap);
      this.#fill(list, block);
    }
  }

  #listOf(segment: Segment): HTMLElement | undefined {
    for (const [list, { segments }] of this.#blocks) {
      if (segments.includes(segment)) return list;
    }
    return undefined;
  }

  #update(list: HTMLElement): void {
    const block = this.#blocks.get(list);
    if (!block) return;
    if (block.isNear || list === this.#kept) {
      if (!list.firstChild) this.#fill(list, block);
    } else if (list.firstChild) {
      list.style.height = `${list.offsetHeight}px`;
      list.replaceChildren();
      for (const segment of block.segments) this.rows.delete(segment);
    }
  }

  #fill(list: HTMLElement, { segments }: Block): void {
    list.style.height = "";
    list.replaceChildren();
    for (const segment of segments)
      this.rows.set(segment, list.appendChild(this.#makeRow(segment)));
  }
}
