/** What counts as a word. The server's `words.py` agrees, by a shared file of cases. */

const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}_])`;
const WORD = new RegExp(`${LETTER}+(?:['’-]${LETTER}+)*|[${UNSPACED}]`, "u");

/** The text up to the end of its first word: what Tab takes. */
export function firstWord(text: string): string {
  const found = WORD.exec(text);
  return found ? text.slice(0, found.index + found[0].length) : text;
}

export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
