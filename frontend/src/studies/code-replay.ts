/** Coding stretches of a replay, and the remarks beside it. */

import { announce, element, fromTemplate } from "../page/dom.ts";
import { drawLanes } from "./coding/lanes.ts";
import { type Said, Work } from "./coding/work.ts";
import { clockText } from "./replay/axis.ts";
import { bindControls } from "./replay/controls.ts";
import { loadReel } from "./replay/loading.ts";
import { openTheatre, type Theatre } from "./replay/theatre.ts";

const root = element("#replay");

function open(work: Work, { player, axis, margin }: Theatre): void {
  const clock = (time: number) => clockText(time - player.story.began);
  const items = new Map<string, HTMLElement>();
  const markIn = element("#mark-in");
  let marked: number | null = null;

  function addRemark({ id, kind, text, began_ms }: Said): void {
    const item = fromTemplate("coded-remark");
    margin.addRemark({ kind: "comment", moment_ms: began_ms ?? 0, text }, item);
    element(".kind", item).textContent = kind;
    element(".give", item).addEventListener("click", () => {
      player.pause();
      work.code({ remark: id }, text);
    });
    items.set(id, item);
  }

  function draw(): void {
    const stretches = work.codings
      .map((coding) => ({ coding, from: coding.began_ms ?? 0, to: coding.ended_ms ?? 0 }))
      .sort((one, other) => one.from - other.from);
    const rows = stretches.map(({ coding, from, to }) => {
      const row = fromTemplate("stretch");
      const button = element(".moment", row);
      button.textContent = from < to ? `${clock(from)}–${clock(to)}` : clock(from);
      button.ariaLabel = `Go to ${button.textContent}`;
      button.addEventListener("click", () => player.seek(from));
      row.append(work.chip(coding, markIn));
      return row;
    });
    element("#stretches ol").replaceChildren(...rows);
    work.drawChips(items);
    const lanes = work.codes.map(({ id }) => ({
      title: work.titleOf(id),
      stretches: stretches.filter(({ coding }) => coding.code === id),
    }));
    drawLanes(axis, lanes);
  }

  function mark(time: number | null): void {
    marked = time;
    markIn.textContent = time === null ? "Mark in" : `In at ${clock(time)}`;
    markIn.classList.toggle("marked", time !== null);
    const line = element("#marked");
    line.hidden = time === null;
    line.style.left = `${100 * axis.shareAt(time ?? 0)}%`;
  }

  element("#playhead").before(Object.assign(document.createElement("div"), { id: "marked" }));
  for (const remark of work.remarks) addRemark(remark);
  element("#margin").hidden = false;
  work.changed = draw;
  mark(null);
  draw();
  bindControls(root, {
    "mark-in": () => {
      mark(player.time);
      announce(`In at ${clock(player.time)}.`);
    },
    "mark-out": () => {
      if (marked === null) return announce("First press I where the stretch begins.", true);
      player.pause();
      const [began_ms, ended_ms] = [Math.min(marked, player.time), Math.max(marked, player.time)];
      const about = `From ${clock(began_ms)} to ${clock(ended_ms)}`;
      work.code({ began_ms, ended_ms }, about, () => mark(null));
    },
    unmark: () => mark(null),
    code: () => {
      margin.follow(player.time);
      const item = margin.current;
      if (item) element(".give", item).click();
      else announce("Nothing has been said yet. R goes to the next remark.", true);
    },
    done: () => element("#done").click(),
  });
}

const [reel, work] = await Promise.all([loadReel(root), Work.load()]);
if (reel && work) open(work, openTheatre(root, reel, false));
