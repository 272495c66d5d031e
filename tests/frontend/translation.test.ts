import assert from "node:assert/strict";
import { test } from "node:test";
import type { Draft } from "../../frontend/src/sync/protocol.ts";
import { Manuscript } from "../../frontend/src/text/manuscript.ts";
import { patternFor, replacements } from "../../frontend/src/text/search.ts";
import { type Segment, units } from "../../frontend/src/text/segment.ts";
import { nextTag } from "../../frontend/src/text/tags.ts";
import { countWords } from "../../frontend/src/text/words.ts";
import regroupings from "../cases/regroupings.json" with { type: "json" };

function open(rows: string[][]) {
  const events: Draft[] = [];
  const data = rows.map(([source = "", separator = "", text = ""], id) => {
    const spans = [{ start: 0, end: [...text].length, origin: "human" as const }];
    return { id, source, separator, text, spans, confirmed: true };
  });
  const manuscript = new Manuscript(data, (event) => ({ client: "c", seq: events.push(event) }));
  return { manuscript, events, first: manuscript.segments[0] as Segment };
}

for (const { name, before, split, after } of regroupings) {
  test(name, () => {
    const { manuscript, first } = open(before);
    const [inSource = 0, inText = 0] = split ?? [];
    if (split) manuscript.split(first, units(first.source, inSource), units(first.text, inText));
    else manuscript.join(first, manuscript.segments[1] as Segment);
    const found = manuscript.segments.map(({ id, source, separator, text, origins }) => [
      ...[id, source, separator, text],
      [...text].map((_, at) => origins[units(text, at)]).join(""),
    ]);
    assert.deepEqual(found, after);
    assert.ok(manuscript.segments.every(({ confirmed }) => !confirmed));
  });
}

test("a split takes an opening quotation mark along with its word", () => {
  const { manuscript, first, events } = open([['😀 sagte sie: "Geh."']]);
  manuscript.split(first, first.source.indexOf("Geh"), 0);
  assert.equal(manuscript.segments[1]?.source, '"Geh."');
  assert.partialDeepStrictEqual(events, [{ type: "split", source_offset: 13 }]);
});

test("replacing keeps tags, and takes what is typed as plain text", () => {
  const replaced = (text: string, find: string, by: string, wholeWords = false) => {
    const pattern = patternFor({ text: find, matchCase: false, wholeWords }) as RegExp;
    return replacements(text, pattern, by).reduce(
      (whole, { from, to, text }) => whole.slice(0, from) + text + whole.slice(to),
      text,
    );
  };
  assert.equal(
    replaced("\ue000Ver\ue001trag, vertrag", "Vertrag", "Pakt"),
    "\ue000Pakt\ue001, Pakt",
  );
  assert.equal(replaced("Notice, notice", "notice", "brochure"), "Brochure, brochure");
  assert.equal(replaced("a.b axb (c)", "a.b", "$&"), "$& axb (c)");
  assert.equal(replaced("été étés", "été", "x", true), "x étés");
});

test("the next tag is the first one missing, however often it is needed", () => {
  assert.equal(nextTag("\ue003 of \ue003 \ue006", "\ue003"), "\ue003");
  assert.equal(nextTag("\ue003 of \ue006", "\ue006 \ue003"), undefined);
});

test("tags are not words, and each character of an unspaced script is one", () => {
  assert.equal(countWords("\ue002 one \ue000two\ue001 設定"), 4);
});
