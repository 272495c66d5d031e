import assert from "node:assert/strict";
import { test } from "node:test";
import { codesFor, Dial, keyOf } from "../../frontend/src/studies/rate/keys.ts";
import type { Span } from "../../frontend/src/studies/rate/screen.ts";
import { cells, characters, pieces } from "../../frontend/src/studies/rate/units.ts";

const passage = (text: string, ...words: Span[]) => ({ text, words, highlights: [] });
const cut = (text: string, spans: Span[]) => spans.map((s) => [...text].slice(...s).join(""));
const numbers = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => `${from + index}`);

test("a selection moves by words, punctuation and whole emoji", () => {
  const text = "👩‍👩‍👧 it's, 𠮷猫";
  assert.deepEqual(cut(text, pieces(passage(text, [6, 10], [12, 13], [13, 14]))), [
    "👩‍👩‍👧",
    "it's",
    ",",
    "𠮷",
    "猫",
  ]);
});

test("a letter keeps its marks", () => {
  const text = "e\u0301 بِ";
  assert.deepEqual(cut(text, characters(passage(text))), ["e\u0301", " ", "بِ"]);
});

test("cells make up the text, however spans overlap", () => {
  const spans: Span[] = [
    [1, 4],
    [2, 3],
    [2, 5],
  ];
  assert.deepEqual(cut("a😀cdef", cells(6, spans)), ["a", "😀", "c", "d", "e", "f"]);
});

test("a numbered point is its own key", () => {
  assert.deepEqual(codesFor(["0 none", "2 some", "4 all"]), ["0", "2", "4"]);
  assert.deepEqual(codesFor(["bad", "1.5", "good"]), ["1", "2", "3"]);
  assert.equal(codesFor(numbers(1, 10)).at(-1), "0");
  assert.deepEqual(codesFor(numbers(0, 10)).slice(-2), ["09", "10"]);
});

test("every option can be dialled, also after a wrong digit", () => {
  for (let count = 1; count <= 60; count++) {
    for (const names of [numbers(0, count - 1), numbers(1, count), Array(count).fill("word")]) {
      const [codes, dial] = [codesFor(names), new Dial()];
      if (!codes.some((code) => code.startsWith("9"))) assert.equal(dial.turn("9", codes), -1);
      const picked = codes.map((code) => [...code].map((digit) => dial.turn(digit, codes)).at(-1));
      assert.deepEqual(picked, [...names.keys()]);
    }
  }
});

for (const [key, code, meant] of [
  ["é", "Digit2", "2"],
  ["٣", "Digit3", "3"],
  ["ы", "KeyS", "s"],
  ["N", "KeyL", "n"],
  ["?", "KeyM", "?"],
  [" ", "Space", " "],
  ["ArrowLeft", "Numpad4", "ArrowLeft"],
] as const) {
  test(`${key} on ${code} means ${meant}`, () => assert.equal(keyOf({ key, code }), meant));
}
