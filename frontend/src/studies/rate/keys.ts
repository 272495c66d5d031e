/** Which key was meant, and which digits pick which option. */

/** AZERTY needs Shift for digits, and Arabic or Russian layouts have no Latin letters. */
export function keyOf({ key, code }: { key: string; code: string }): string {
  if (key.length > 1 || /[a-z\d?]/i.test(key)) return key.length > 1 ? key : key.toLowerCase();
  const placed = /^(?:Digit(\d)|Key([A-Z]))$/.exec(code);
  return placed?.[1] ?? placed?.[2]?.toLowerCase() ?? (key === "؟" ? "?" : key);
}

/** No code starts another, so none has to wait for a pause. A numbered point is its own code. */
export function codesFor(names: string[]): string[] {
  const own = names.map((name) => /^\d{1,3}(?![\d.,])/.exec(name)?.[0] ?? "");
  const areOwn = !own.includes("") && new Set(own.map(Number)).size === own.length;
  const numbers = areOwn ? own.map(Number) : names.map((_, index) => index + 1);
  if (Math.max(...numbers) === 10 && !numbers.includes(0)) return numbers.map((n) => `${n % 10}`);
  const width = `${Math.max(...numbers)}`.length;
  return numbers.map((number) => `${number}`.padStart(width, "0"));
}

/** Collects digits until they make a code. */
export class Dial {
  #typed = "";

  /** The index of the code that the digit completes, or -1. */
  turn(digit: string, codes: string[]): number {
    const typed = this.#typed + digit;
    this.#typed = codes.some((code) => code !== typed && code.startsWith(typed)) ? typed : "";
    return codes.indexOf(typed);
  }

  reset(): void {
    this.#typed = "";
  }
}

export const isDigit = (key: string): boolean => /^\d$/.test(key);
