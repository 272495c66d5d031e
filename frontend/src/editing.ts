/** What every page with an editor has: joins the surface, the prompter and the courier. */

import { Prec } from "@codemirror/state";
import { keymap, tooltips } from "@codemirror/view";
import { AssistSheet } from "./page/assist-sheet.ts";
import { roomForCards } from "./page/bars.ts";
import { announce, element } from "./page/dom.ts";
import { Feedback } from "./page/feedback.ts";
import { always, bindings, bindOutsideEditor, type Commands, setUpKeySheet } from "./page/keys.ts";
import { offerBack, showBusy, showCounts, showStanding } from "./page/status.ts";
import { logPageFocus } from "./surface/key-log.ts";
import { Prompter } from "./surface/prompter.ts";
import { Surface } from "./surface/surface.ts";
import { Courier } from "./sync/courier.ts";
import { Outbox } from "./sync/outbox.ts";
import type { Assist, Draft, Reference, State } from "./sync/protocol.ts";
import { Manuscript } from "./text/manuscript.ts";
import { Workbench } from "./translation/workbench.ts";
import { Desk } from "./writing/desk.ts";

const sheet = element("#sheet");
const documentId = sheet.dataset.document ?? "";
const translating = sheet.dataset.kind === "translation";
const maxCharacters = Number(sheet.dataset.maxCharacters);
const placeKey = `foreword.place.${documentId}`;
const outbox = await Outbox.open();

export let surface: Surface;
let isOpen = false;
let isEnded = false;
let showsOrigins = false;

const settings = new AssistSheet(changeAssist, () => surface.view.focus());
const feedback = new Feedback(documentId, emit);
const prompter = new Prompter(
  () => surface,
  emit,
  announce,
  () => settings.assist,
);
const layout = translating
  ? new Workbench(sheet, () => surface, emit)
  : new Desk(
      () => surface,
      emit,
      settings,
      () => prompter.hide(),
    );
const workbench = layout instanceof Workbench ? layout : null;
const desk = layout instanceof Desk ? layout : null;
export const courier = new Courier(documentId, sheet.dataset.socket ?? "", outbox, {
  opened,
  closed,
  segments: () => surface.manuscript.segments,
  imposed: takeUp,
  suggestion: (message) => {
    if (message.busy) showBusy();
    if (!desk?.isBusy) prompter.receive(message);
  },
  explanation: (message) =>
    desk?.isBusy ? desk.receive(message) : prompter.showExplanation(message),
  found: (message) => layout.receive(message),
  proposed: (message) => desk?.receive(message),
  standing(standing, detail) {
    showStanding(standing, detail);
    if (standing === "offline") desk?.interrupt();
  },
  undelivered: (undelivered) => offerBack(undelivered, () => outbox.discard(undelivered)),
});

function emit(event: Draft, t?: number): Reference {
  if (!isOpen) return { client: "", seq: 0 };
  const reference = courier.emit(event, t);
  prompter.noteEvent(event, reference.seq);
  if (event.type === "confirm") prompter.hide();
  if (["edit", "accept", "confirm", "join", "split"].includes(event.type))
    showCounts(surface.manuscript.segments);
  return reference;
}

function changeAssist(assist: Assist): void {
  if (!isOpen) {
    settings.show(settings.assist);
    return;
  }
  emit({ type: "assist", assist });
  element("#model").dispatchEvent(new Event("recheck"));
  takeUp(assist);
}

function takeUp(assist: Assist): void {
  settings.show(assist);
  prompter.hide();
  desk?.assistChanged();
  if (surface.view.hasFocus) surface.reportCaret();
}

function closed(): void {
  if (!isOpen) return;
  isOpen = false;
  prompter.hide();
  desk?.putAway();
  surface.lock();
}

/** The page takes no more input, and goes on delivering what it has. */
export function end(): void {
  isEnded = true;
  closed();
}

export function askIfIdle(): void {
  if (isOpen && surface.view.hasFocus && !desk?.isBusy) prompter.askIfSilent();
}

export function toggleOrigins(): void {
  showOrigins(!showsOrigins);
}

function flag(): boolean {
  if (!settings.assist.feedback) return settings.refuse("Feedback");
  const marked = desk?.withdraw() ?? prompter.withdraw();
  const offersRule = settings.assist.rules === true;
  if (marked) feedback.mark(marked, offersRule);
  else if (!feedback.sayMore(offersRule)) announce("No suggestion to mark.", true);
  return true;
}

function showOrigins(shown: boolean): void {
  showsOrigins = surface.showsOrigins = shown;
  element("#origins").setAttribute("aria-pressed", String(shown));
  element("#legend").hidden = !shown;
  surface.refresh();
  workbench?.showOrigins(shown);
}

const commands: Commands = {
  takeWord: () => prompter.take("word"),
  takeAll: always(() => prompter.take("all")),
  dismiss: () => prompter.dismiss() || (desk?.putAway() ?? false),
  ask: () => prompter.ask("asked"),
  explain: () =>
    settings.assist.explain ? desk?.explain() || prompter.explain() : settings.refuse("Explaining"),
  flag,
  nextRow: () => prompter.step(1),
  previousRow: () => prompter.step(-1),
  takeRow: () => prompter.takeChosenRow(),
  undo: always(() => surface.travel("undo")),
  redo: always(() => surface.travel("redo")),
  origins: always(toggleOrigins),
  ...layout.commands,
};
if (!settings.isOwn) {
  delete commands.origins;
  delete commands.addTerm;
}

function linkedSegment(): number | null {
  const named = /^#segment=(\d+)$/.exec(location.hash);
  return named ? Number(named[1]) : null;
}

function opened(state: State): void {
  surface?.view.destroy();
  const manuscript = new Manuscript(state.segments, emit);
  surface = new Surface(manuscript, layout, {
    documentId,
    maxCharacters,
    emit,
    tooLong: () =>
      element("#notice").replaceChildren(
        element<HTMLTemplateElement>("#too-long").content.cloneNode(true),
      ),
    extensions: () => [
      prompter.extension,
      tooltips({ tooltipSpace: roomForCards }),
      Prec.highest(keymap.of([...bindings(layout.menuCommands), ...bindings(commands)])),
      layout.extension(),
    ],
  });
  settings.show(state.assist);
  layout.reset();
  isOpen = true;
  const [id, caret] = JSON.parse(sessionStorage.getItem(placeKey) ?? "[]");
  sessionStorage.removeItem(placeKey);
  const { segments } = manuscript;
  const first =
    segments.find((s) => s.id === (linkedSegment() ?? id)) ??
    segments.find((s) => !s.confirmed && !s.locked) ??
    surface.segment;
  const place = first.id === id ? caret : Infinity;
  surface.open(first, Math.min(place ?? Infinity, first.text.length));
  // A reload or a reconnection must not lead back there.
  if (linkedSegment() !== null) history.replaceState(null, "", location.pathname + location.search);
  if (settings.isOwn) showOrigins(showsOrigins);
  showCounts(manuscript.segments);
  if (isEnded) closed();
}

window.addEventListener("pagehide", () => {
  const place = isOpen ? [surface.segment.id, surface.view.state.selection.main.head] : [];
  sessionStorage.setItem(placeKey, JSON.stringify(place));
});
element("#continue-here").addEventListener("click", () => location.reload());
window.addEventListener("beforeunload", (event) => {
  if (courier.hasUnsavedText && !outbox.durable) event.preventDefault();
});
// A page restored from the back-forward cache has lost its socket, and may be out of date.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
setUpKeySheet(commands, () => surface.refresh());
bindOutsideEditor(commands);
logPageFocus(emit);
void courier.run();
