/** A text on the page, in cells that can be marked without drawing it again. */

import { element } from "../../page/dom.ts";
import { make } from "./make.ts";
import { overlap, type Passage, type Screen, type Span } from "./screen.ts";
import { cells } from "./units.ts";

const LONG_CHARACTERS = 600;

export interface Cell {
  span: Span;
  node: HTMLElement;
}

export function draw(holder: HTMLElement, passage: Passage, cuts: Span[] = []): Cell[] {
  // Chromium takes far longer to remove thousands of cells singly than the one block around them.
  const [points, whole] = [[...passage.text], make("div")];
  const drawn = cells(points.length, [...passage.highlights, ...cuts]).map((span) => {
    const tag = passage.highlights.some((highlight) => overlap(highlight, span)) ? "mark" : "span";
    return { span, node: whole.appendChild(make(tag, {}, points.slice(...span).join(""))) };
  });
  holder.replaceChildren(whole);
  return drawn;
}

export function excerpt({ text }: Passage, span: Span): string {
  return [...text].slice(...span).join("");
}

export function showTexts({ source, texts, label }: Screen): void {
  const shown = { source, text: texts[0], other: texts[1] };
  for (const [id, passage] of Object.entries(shown)) {
    const holder = element(`#${id}`);
    element(`section:has(> #${id})`).hidden = !passage || (id === "source" && !passage.text);
    if (passage) draw(holder, passage);
  }
  element("#judging").classList.toggle("long", source.text.length > LONG_CHARACTERS);
  element("#label").textContent = label ?? "";
  element("#label").hidden = !label;
}

/** For a screen reader, in the order in which it is on the page. */
export function spoken({ source, texts, label }: Screen): string {
  const names = texts.length > 1 ? ["Text 1", "Text 2"] : [label ? `Text, ${label}` : "Text"];
  const lines = texts.map(({ text }, index) => `${names[index]}: ${text}`);
  return [...(source.text ? [`Source: ${source.text}`] : []), ...lines].join("\n");
}
