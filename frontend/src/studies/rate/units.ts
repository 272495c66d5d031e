/** The stretches of a text that a selection moves by. */

import type { Passage, Span } from "./screen.ts";

const GRAPHEMES = new Intl.Segmenter();

/** As a reader sees them, so that no emoji or accented letter is cut in two. */
export function characters({ text }: Passage): Span[] {
  let end = 0;
  return Array.from(GRAPHEMES.segment(text), ({ segment }) => {
    const start = end;
    end += [...segment].length;
    return [start, end];
  });
}

/** The server's words, and each visible character between them, since a comma can be wrong too. */
export function pieces(passage: Passage): Span[] {
  const [points, found] = [[...passage.text], [] as Span[]];
  let word = 0;
  for (const [start, end] of characters(passage)) {
    while ((passage.words[word]?.[1] ?? Infinity) <= start) word++;
    const last = found.at(-1);
    if (last && (passage.words[word]?.[0] ?? Infinity) < start) last[1] = end;
    else if (points.slice(start, end).join("").trim()) found.push([start, end]);
  }
  return found;
}

/** The whole text, cut wherever one of the spans starts or ends. */
export function cells(length: number, spans: Span[]): Span[] {
  const cuts = [...new Set([0, length, ...spans.flat()])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => [cuts[index] ?? 0, end]);
}

/** The first unit that ends after the offset, or else the last. */
export function unitAt(units: Span[], offset: number): number {
  const index = units.findIndex(([, end]) => end > offset);
  return index < 0 ? units.length - 1 : index;
}
