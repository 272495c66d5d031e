/**
 * Undo and redo, across segments. CodeMirror's own history merges changes, and so forgets which
 * event removed which text; origins need exactly that.
 */

import type { Intent, Manuscript, Step } from "./manuscript.ts";

const MAX_GROUPS = 1000;
const GROUP_PAUSE_MS = 1000;
const GROUP_CHARACTERS = 25;
const GROUPED: Intent["cause"][] = ["type", "compose", "delete"];

export class History {
  readonly #manuscript: Manuscript;
  readonly #stacks: Record<"undo" | "redo", Step[][]> = { undo: [], redo: [] };
  #openUntil = -1;
  #revert: (() => void) | null = null;

  constructor(manuscript: Manuscript) {
    this.#manuscript = manuscript;
  }

  /** A few words typed without a pause are undone at once; anything else on its own. */
  record(steps: Step[], cause: Intent["cause"], now: number): void {
    const [first] = steps;
    if (!first) return;
    const { undo } = this.#stacks;
    const group = undo.at(-1);
    const last = group?.at(-1);
    const groups = GROUPED.includes(cause);
    const caret = last ? last.from + last.inserted.length : -1;
    const adjacent =
      last?.segment === first.segment && first.from + first.removed.text.length === caret;
    const full = (last?.inserted.length ?? 0) >= GROUP_CHARACTERS && first.inserted === " ";
    if (group && last && groups && adjacent && !full && now <= this.#openUntil) {
      if (steps.length === 1 && !first.removed.text) last.inserted += first.inserted;
      else group.push(...steps);
    } else if (undo.push(steps) > MAX_GROUPS) {
      undo.shift();
      this.#revert = null;
    }
    this.#stacks.redo = [];
    // An input method may pause for as long as it likes in the middle of a word.
    this.#openUntil = groups ? now + GROUP_PAUSE_MS * (cause === "compose" ? 10 : 1) : -1;
  }

  /** After a join or a split, when earlier offsets mean nothing. Undo ends with `revert`. */
  restart(revert: (() => void) | null): void {
    this.#stacks.undo = [];
    this.#stacks.redo = [];
    this.#revert = revert;
  }

  /** Returns the steps that it made. */
  travel(direction: "undo" | "redo"): Step[] {
    if (direction === "undo" && !this.#stacks.undo.length) {
      this.#revert?.();
      return [];
    }
    const made = (this.#stacks[direction].pop() ?? []).toReversed().flatMap((step) => {
      const { segment, from, inserted, removed } = step;
      const intent = { cause: direction, restores: removed };
      return this.#manuscript.change(segment, from, from + inserted.length, removed.text, intent);
    });
    if (made.length) this.#stacks[direction === "undo" ? "redo" : "undo"].push(made);
    this.#openUntil = -1;
    return made;
  }
}
