/** What counts as a word. The server's `words.py` agrees, by a shared file of cases. */

const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff";
export const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}_])`;
const WORD = new RegExp(`${LETTER}+(?:['’-]${LETTER}+)*|[${UNSPACED}]`, "u");

const COUNTED = new RegExp(`[${UNSPACED}]|[^\\s\\ue000-\\uf8ff${UNSPACED}][^\\s${UNSPACED}]*`, "g");

/** The text up to the end of its first word: what Tab takes. */
export function firstWord(text: string): string {
  const found = WORD.exec(text);
  return found ? text.slice(0, found.index + found[0].length) : text;
}

export function wordsIn(text: string): { from: number; to: number }[] {
  return [...text.matchAll(new RegExp(WORD, "gu"))].map((word) => ({
    from: word.index,
    to: word.index + word[0].length,
  }));
}

/** Whether the two would need a space between them. */
export function wouldRunOn(before: string, after: string): boolean {
  return (
    new RegExp(`(?:${LETTER}|[,.;:!?])$`, "u").test(before.slice(-2)) &&
    new RegExp(`^${LETTER}`, "u").test(after)
  );
}

export function countWords(text: string): number {
  return text.match(COUNTED)?.length ?? 0;
}
