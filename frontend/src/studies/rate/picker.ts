/** A selection in a passage, made with keys, a mouse or a finger. */

import { announce, element } from "../../page/dom.ts";
import { type Cell, draw, excerpt } from "./passage.ts";
import { overlap, type Passage, type Side, type Span } from "./screen.ts";
import { unitAt } from "./units.ts";

export interface Wash {
  span: Span;
  kind: string;
}

export interface Listener {
  /** A click, a tap or a drag is over. */
  pointed(picker: Picker): void;
  focused?(picker: Picker): void;
  /** Whether a tap is the second of two, which mark a stretch's ends. */
  tapExtends?(picker: Picker): boolean;
}

export class Picker {
  readonly side: Side;
  readonly passage: Passage;
  readonly holder: HTMLElement;
  #units: Span[];
  #washes: Wash[] = [];
  #cells: Cell[] = [];
  #selected: Cell[] = [];
  #anchor = 0;
  #head = 0;

  constructor(side: Side, passage: Passage, units: Span[], listener: Listener) {
    [this.side, this.passage, this.#units] = [side, passage, units];
    this.holder = element(`#${side}`);
    let isDown = false;
    // Properties, not listeners, so that the next item's picker replaces this one's.
    this.holder.onfocus = () => listener.focused?.(this);
    this.holder.onpointerdown = (event) => {
      isDown = event.pointerType !== "touch" && event.button === 0 && this.#point(event);
      if (isDown) this.holder.setPointerCapture(event.pointerId);
    };
    this.holder.onpointermove = (event) => isDown && this.#point(event, true);
    // A finger that scrolls ends in `pointercancel`, and so selects nothing.
    this.holder.onpointerup = (event) => {
      const isTap = event.pointerType === "touch";
      if (isTap ? this.#point(event, listener.tapExtends?.(this)) : isDown) listener.pointed(this);
      isDown = false;
    };
    this.holder.onpointercancel = () => {
      isDown = false;
    };
  }

  get units(): Span[] {
    return this.#units.slice(
      Math.min(this.#anchor, this.#head),
      Math.max(this.#anchor, this.#head) + 1,
    );
  }

  /** Null in a passage with nothing to select. */
  get selection(): Span | null {
    const [first, last] = [this.units[0], this.units.at(-1)];
    return first && last ? [first[0], last[1]] : null;
  }

  get selectedText(): string {
    return excerpt(this.passage, this.selection ?? [0, 0]);
  }

  paint(washes = this.#washes): void {
    this.#washes = washes;
    const cuts = [...this.#units, ...washes.map(({ span }) => span)];
    const drawn = new Set(this.#cells.flatMap(({ span }) => span));
    // Laying out a long text again takes far longer than colouring it.
    if (!cuts.flat().every((cut) => drawn.has(cut))) {
      this.#cells = draw(this.holder, this.passage, cuts);
    }
    for (const { span, node } of this.#cells) {
      const over = washes.filter((wash) => overlap(wash.span, span)).map(({ kind }) => kind);
      const classes = [...over, ...(over.length > 1 ? ["twice"] : [])].join(" ");
      if (node.className !== classes) node.className = classes;
    }
    this.#select(this.#anchor, this.#head);
  }

  /** The selection shrinks to the unit where it starts. */
  moveBy(units: Span[]): void {
    const [start] = this.selection ?? [0];
    [this.#units, this.#cells] = [units, []];
    this.#anchor = this.#head = Math.max(0, unitAt(units, start));
    this.paint();
  }

  collapse(): void {
    this.#select(this.#head, this.#head);
  }

  selectAll(): void {
    this.#select(0, this.#units.length - 1);
  }

  press(key: string, extending: boolean): boolean {
    const ahead = getComputedStyle(this.holder).direction === "rtl" ? -1 : 1;
    const moves: Record<string, () => number> = {
      ArrowRight: () => this.#head + ahead,
      ArrowLeft: () => this.#head - ahead,
      ArrowDown: () => this.#lineAway(1),
      ArrowUp: () => this.#lineAway(-1),
      Home: () => 0,
      End: () => this.#units.length - 1,
    };
    const move = moves[key];
    if (!move) return false;
    const head = Math.max(0, Math.min(move(), this.#units.length - 1));
    this.#select(extending ? this.#anchor : head, head);
    this.#nodeOf(head)?.scrollIntoView({ block: "nearest" });
    this.say();
    return true;
  }

  say(): void {
    const over = this.#washes.filter(({ span }) => overlap(span, this.selection ?? [0, 0]));
    announce([this.selectedText.trim() || "space", ...new Set(over.map((w) => w.kind))].join(", "));
  }

  #select(anchor: number, head: number): void {
    [this.#anchor, this.#head] = [anchor, head];
    const selection = this.selection ?? [0, 0];
    for (const { node } of this.#selected) node.classList.remove("selected");
    this.#selected = this.#cells.filter(({ span }) => overlap(span, selection));
    for (const { node } of this.#selected) node.classList.add("selected");
  }

  #nodeOf(unit: number): HTMLElement | undefined {
    const start = this.#units[unit]?.[0];
    return this.#cells.find(({ span }) => span[0] === start)?.node;
  }

  /** The unit that is nearest to the head, on the line below or above it. */
  #lineAway(step: 1 | -1): number {
    const boxOf = (unit: number) => this.#nodeOf(unit)?.getClientRects()[0];
    const middle = (box: DOMRect) => box.x + box.width / 2;
    const from = boxOf(this.#head);
    if (!from) return this.#head;
    let [best, nearest, line] = [this.#head, Infinity, null as number | null];
    for (let unit = this.#head + step; this.#units[unit]; unit += step) {
      const box = boxOf(unit);
      if (!box || Math.abs(box.y - from.y) < from.height / 2) continue;
      line ??= box.y;
      if (Math.abs(box.y - line) > from.height / 2) break;
      const distance = Math.abs(middle(box) - middle(from));
      if (distance < nearest) [best, nearest] = [unit, distance];
    }
    return best;
  }

  #point(event: PointerEvent, extending = event.shiftKey): boolean {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const cell = this.#cells.find(({ node }) => node === under);
    const unit = cell ? unitAt(this.#units, cell.span[0]) : -1;
    if (!cell || !overlap(this.#units[unit] ?? [0, 0], cell.span)) return false;
    this.#select(extending ? this.#anchor : unit, unit);
    return true;
  }
}
