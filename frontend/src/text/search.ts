/** Finding text in segments. A tag within what is found does not hide it. */
import { TAG } from "./tags.ts";
import { LETTER } from "./words.ts";

export interface Search {
  text: string;
  matchCase: boolean;
  wholeWords: boolean;
}

export interface Hit {
  from: number;
  to: number;
}

export function patternFor({ text, matchCase, wholeWords }: Search): RegExp | null {
  if (!text) return null;
  const characters = [...text].map((character) => {
    if (/\s/.test(character)) return "\\s";
    return /['’]/.test(character) ? "['’]" : character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  });
  const body = characters.join(`${TAG.source}*`);
  return new RegExp(
    wholeWords ? `(?<!${LETTER})${body}(?!${LETTER})` : body,
    matchCase ? "gu" : "giu",
  );
}

export function hitsIn(text: string, pattern: RegExp | null): Hit[] {
  if (!pattern) return [];
  return [...text.matchAll(pattern)].map((hit) => ({
    from: hit.index,
    to: hit.index + hit[0].length,
  }));
}

/** The changes that replace each hit, the last first. They leave its tags where they are. */
export function replacements(
  text: string,
  pattern: RegExp,
  by: string,
): (Hit & { text: string })[] {
  const changes = hitsIn(text, pattern).flatMap(({ from, to }) => {
    let start = from;
    // Where case is ignored, a word that opens a sentence keeps its capital.
    const isCapital = pattern.ignoreCase && /^\p{Lu}\p{Ll}/u.test(text.slice(from, to));
    const word = isCapital ? by.replace(/^\p{Ll}(?!\p{Lu})/u, (first) => first.toUpperCase()) : by;
    return text
      .slice(from, to)
      .split(TAG)
      .flatMap((stretch, place) => {
        const change = { from: start, to: start + stretch.length, text: place ? "" : word };
        start = change.to + 1;
        return change.text === stretch ? [] : change;
      });
  });
  return changes.reverse();
}
