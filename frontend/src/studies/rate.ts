/** Each of a rater's pages. */

import { element } from "../page/dom.ts";
import { Choices, Facts } from "./rate/choices.ts";
import { connect } from "./rate/controls.ts";
import { Drawer, exchange } from "./rate/delivery.ts";
import { Desk } from "./rate/desk.ts";
import { Errors } from "./rate/errors.ts";
import type { TaskMaker } from "./rate/screen.ts";
import { Words } from "./rate/words.ts";

const TASKS: Record<string, TaskMaker> = { facts: Facts, mqm: Errors, importance: Words };

const {
  link,

  drawer: name = "",
  task = "",
  first,
  erased,
} = element("main").dataset;
const drawer = new Drawer(name);
const draft = drawer.draft();

// The page that the Back button restores may show a turn that is over.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
// An Enter that is still held from the page before must not agree to this one.
document.addEventListener("keydown", (e) => e.repeat && e.key === "Enter" && e.preventDefault());

if (erased !== undefined) drawer.drop();
else if (link && first) connect(new Desk(link, drawer, TASKS[task] ?? Choices, JSON.parse(first)));
else if (link && draft?.isSent) {
  // New guidelines, or the round's end, came between an answer and its delivery.
  const { isSent, marks, ...answer } = draft;
  await exchange(link, () => {}, { ...answer, marks: marks ?? [] });
  drawer.drop(draft.turn);
}
