import assert from "node:assert/strict";
import { test } from "node:test";
import type { Cause, ClientEvent, Draft } from "../../frontend/src/sync/protocol.ts";
import { missingFrom, salvage } from "../../frontend/src/sync/salvage.ts";
import { History } from "../../frontend/src/text/history.ts";
import { type Held, type Intent, Manuscript } from "../../frontend/src/text/manuscript.ts";
import type { Segment } from "../../frontend/src/text/segment.ts";
import { firstWord } from "../../frontend/src/text/words.ts";
import edits from "../cases/edits.json" with { type: "json" };
import firstWords from "../cases/first_words.json" with { type: "json" };

const accept = (text: string): Intent => ({
  cause: "accept",
  suggestion: "s",
  proof: null,
  origins: "m".repeat(text.length),
});

function open(text = "") {
  const events: ClientEvent[] = [];
  const spans = text ? [{ start: 0, end: [...text].length, origin: "imported" as const }] : [];
  const emit = (draft: Draft) => {
    events.push({ ...draft, seq: events.length + 1, t: 0 });
    return { client: "c", seq: events.length };
  };
  const manuscript = new Manuscript([{ id: 0, source: "", text, spans, confirmed: false }], emit);
  return { manuscript, segment: manuscript.segments[0] as Segment, events };
}

const units = (text: string, codePoints: number) => [...text].slice(0, codePoints).join("").length;

function seeded(seed: number) {
  return (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
}

for (const { name, steps, text, origins } of edits) {
  test(name, () => {
    const { manuscript, segment, events } = open();
    const removed: (Held | undefined)[] = [];
    for (const step of steps) {
      const restores = "restores" in step ? removed[step.restores - 1] : undefined;
      const intent =
        step.cause === "accept" ? accept(step.text) : { cause: step.cause as Cause, restores };
      const [from, to] = [units(segment.text, step.start), units(segment.text, step.end)];
      removed.push(manuscript.change(segment, from, to, step.text, intent)[0]?.removed);
      assert.partialDeepStrictEqual(events.at(-1), { start: step.start, end: step.end });
    }
    assert.equal(segment.text, text);
    assert.equal([...text].map((_, at) => segment.origins[units(text, at)]).join(""), origins);
  });
}

test("the first word is the server's first word", () => {
  for (const [text = "", word] of firstWords) assert.equal(firstWord(text), word);
});

test("a change to half of a surrogate pair is sent as a whole character", () => {
  const { manuscript, segment, events } = open("a😀b");
  manuscript.change(segment, 2, 3, "😃"[1] as string, { cause: "type" });
  assert.equal(segment.text, "a😃b");
  assert.partialDeepStrictEqual(events[0], { start: 1, end: 2, text: "😃" });
});

test("a long text goes in parts, which name their place in what they restore", () => {
  const text = `a${"😀".repeat(150_000)}`;
  const { manuscript, segment, events } = open(text);
  const history = new History(manuscript);
  history.record(manuscript.change(segment, 0, text.length, "", { cause: "cut" }), "cut", 0);
  history.travel("undo");
  assert.equal(segment.text, text);
  assert.equal(segment.origins, "i".repeat(text.length));
  assert.partialDeepStrictEqual(events.slice(1), [
    { start: 0, restores: { seq: 1, offset: 0 } },
    { start: 100_001, restores: { seq: 1, offset: 100_001 } },
  ]);
});

function scribble(
  seed: number,
  start: string,
  each: (steps: ReturnType<Manuscript["change"]>, intent: Intent) => void,
  page = open(start),
) {
  const random = seeded(seed);
  for (let count = 0; count < 30; count++) {
    const { length } = [...page.segment.text];
    const from = random(length + 1);
    const to = Math.min(length, from + random(3));
    const text = ["", "a", "bc", "😀d"][random(4)] as string;
    const intent = [accept(text), { cause: "type" }, { cause: "paste" }][random(3)] as Intent;
    const range = [units(page.segment.text, from), units(page.segment.text, to)] as const;
    each(page.manuscript.change(page.segment, ...range, text, intent), intent);
  }
  return page;
}

test("undoing everything and redoing it gives back both texts with their origins", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const page = open("0123😀");
    const history = new History(page.manuscript);
    const snapshot = () => [page.segment.text, page.segment.origins];
    const first = snapshot();
    scribble(seed, "", (steps, { cause }) => history.record(steps, cause, 0), page);
    const last = snapshot();
    while (history.travel("undo").length) {}
    assert.deepEqual(snapshot(), first);
    while (history.travel("redo").length) {}
    assert.deepEqual(snapshot(), last);
  }
});

test("what is salvaged is exactly the new text that survived, in order", () => {
  for (let seed = 1; seed <= 500; seed++) {
    const { segment, events } = scribble(seed, "0123456789".repeat(3), () => {});
    assert.equal(salvage(events).join(""), segment.text.replace(/\d/g, ""));
  }
});

test("what a restored server lacks is offered in whole lines, and nothing else", () => {
  const texts = (...all: string[]) => all.map((text, id) => ({ id, text }));
  const theirs = texts("a\nb\nc", "same", "a\na", "gone\nhere");
  const ours = texts("a\nb!\nnew\nc", "same", "a\na\na", "here", "split off");
  assert.deepEqual(missingFrom(theirs, ours), ["b!\nnew", "a", "split off"]);
});
