/** Text with its origins. Offsets here count UTF-16 units; on the wire they count code points. */

export const ORIGIN_LETTERS = {
  human: "h",
  model: "m",
  memory: "t",
  wizard: "w",
  pasted: "p",
  imported: "i",
  unverified: "u",
} as const;
export type Origin = keyof typeof ORIGIN_LETTERS;

export interface Span {
  start: number;
  end: number;
  origin: Origin;
}

export interface SegmentData {
  id: number;
  source: string;
  separator?: string;
  text: string;
  spans: Span[];
  confirmed: boolean;
}

/** `origins` has one letter for each UTF-16 unit of `text`. */
export interface Piece {
  text: string;
  origins: string;
}

const PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g;
const NAMES = new Map(Object.entries(ORIGIN_LETTERS).map(([name, letter]) => [letter, name]));

export function pieceOf(text: string, origin: Origin): Piece {
  return { text, origins: ORIGIN_LETTERS[origin].repeat(text.length) };
}

export function slice(piece: Piece, from: number, to: number): Piece {
  return { text: piece.text.slice(from, to), origins: piece.origins.slice(from, to) };
}

/** The number of code points before an offset. */
export function codePoints(text: string, offset = text.length): number {
  return offset - (text.slice(0, offset).match(PAIRS)?.length ?? 0);
}

export function splitsPair(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

export class Segment implements Piece {
  readonly id: number;
  readonly source: string;
  readonly endsParagraph: boolean;
  text: string;
  origins = "";
  confirmed: boolean;

  constructor(data: SegmentData) {
    this.id = data.id;
    this.source = data.source;
    this.endsParagraph = /\n\s*\n/.test(data.separator ?? "");
    this.text = data.text;
    this.confirmed = data.confirmed;
    let offset = 0;
    for (const { start, end, origin } of data.spans) {
      const from = offset;
      for (let count = start; count < end; count++) {
        offset += splitsPair(this.text, offset + 1) ? 2 : 1;
      }
      this.origins += ORIGIN_LETTERS[origin].repeat(offset - from);
    }
  }

  replace(from: number, to: number, piece: Piece): void {
    this.text = this.text.slice(0, from) + piece.text + this.text.slice(to);
    this.origins = this.origins.slice(0, from) + piece.origins + this.origins.slice(to);
    this.confirmed = false;
  }

  /** Runs of one origin. */
  runs(from = 0, to = this.text.length): { from: number; to: number; origin: Origin }[] {
    return [...this.origins.slice(from, to).matchAll(/h+|m+|t+|w+|p+|i+|u+/g)].map((run) => ({
      from: from + run.index,
      to: from + run.index + run[0].length,
      origin: NAMES.get(run[0][0] as "h") as Origin,
    }));
  }

  range(from: number, to: number): { segment: number; start: number; end: number } {
    const start = codePoints(this.text, from);
    return { segment: this.id, start, end: start + codePoints(this.text.slice(from, to)) };
  }
}
