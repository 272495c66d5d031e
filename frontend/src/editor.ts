/** The editor's page: joins the surface, the prompter and the courier. */

import { Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { announce, element } from "./page/dom.ts";
import { bindings, type Commands, setUpKeySheet } from "./page/keys.ts";
import { SegmentColumn } from "./page/segment-column.ts";
import { offerBack, showCounts, showStanding } from "./page/status.ts";
import { logPageFocus } from "./surface/key-log.ts";
import { Prompter } from "./surface/prompter.ts";
import { type Layout, Surface } from "./surface/surface.ts";
import { Courier } from "./sync/courier.ts";
import { Outbox } from "./sync/outbox.ts";
import type { Assist, Draft, Reference, State } from "./sync/protocol.ts";
import { Manuscript } from "./text/manuscript.ts";

const sheet = element("#sheet");
const documentId = sheet.dataset.document ?? "";
const translating = sheet.dataset.kind === "translation";
const maxCharacters = Number(sheet.dataset.maxCharacters);
const originsButton = element("#origins");
const placeKey = `foreword.place.${documentId}`;
const outbox = await Outbox.open();

let surface: Surface;
let column: SegmentColumn | null = null;
let assist: Assist;
let isOpen = false;
let showsOrigins = false;

const prompter = new Prompter(() => surface, emit, announce);
const courier = new Courier(documentId, outbox, {
  opened,
  closed() {
    if (!isOpen) return;
    isOpen = false;
    prompter.hide();
    surface.lock();
  },
  suggestion: (message) => prompter.receive(message),
  standing: showStanding,
  undelivered: (undelivered) => offerBack(undelivered, () => outbox.discard(undelivered)),
});

function emit(event: Draft, t?: number): Reference {
  if (!isOpen) return { client: "", seq: 0 };
  const reference = courier.emit(event, t);
  prompter.noteEvent(event, reference.seq);
  if (["edit", "accept", "confirm"].includes(event.type)) showCounts(surface.manuscript.segments);
  return reference;
}

/** For commands that always use up their key. */
function always(command: () => void): () => boolean {
  return () => {
    command();
    return true;
  };
}

function moveBy(distance: number): void {
  const { segments } = surface.manuscript;
  const next = segments[segments.indexOf(surface.segment) + distance];
  if (next) surface.open(next);
}

function showOrigins(shown: boolean): void {
  showsOrigins = surface.showsOrigins = shown;
  originsButton.setAttribute("aria-pressed", String(shown));
  element("#legend").hidden = !shown;
  surface.refresh();
  column?.showOrigins(shown);
}

const commands: Commands = {
  takeWord: () => prompter.take("word"),
  takeAll: always(() => prompter.take("all")),
  dismiss: () => prompter.dismiss(),
  ask: () => prompter.ask("asked"),
  nextRow: () => prompter.step(1),
  previousRow: () => prompter.step(-1),
  takeRow: () => prompter.takeChosenRow(),
  undo: always(() => surface.travel("undo")),
  redo: always(() => surface.travel("redo")),
  origins: always(() => showOrigins(!showsOrigins)),
  ...(translating && {
    confirm: always(() => {
      surface.confirm(surface.segment, true);
      prompter.hide();
      moveBy(1);
    }),
    nextSegment: always(() => moveBy(1)),
    previousSegment: always(() => moveBy(-1)),
    copySource: always(() => surface.insert(surface.segment.source, { cause: "source" })),
  }),
};

const writingPage: Layout = {
  place(_, editor) {
    sheet.replaceChildren(editor);
    return { "aria-label": "Your text", dir: "auto" };
  },
  changed() {},
};

function opened(state: State): void {
  surface?.view.destroy();
  const manuscript = new Manuscript(state.segments, emit);
  column = translating ? new SegmentColumn(sheet, manuscript.segments, () => surface) : null;
  surface = new Surface(manuscript, column ?? writingPage, {
    documentId,
    maxCharacters,
    emit,
    tooLong: () =>
      element("#notice").replaceChildren(
        element<HTMLTemplateElement>("#too-long").content.cloneNode(true),
      ),
    extensions: () => [
      prompter.extension,
      Prec.highest(keymap.of(bindings(commands))),
      translating ? [] : [placeholder("Start writing…"), EditorView.perLineTextDirection.of(true)],
    ],
  });
  assist = state.assist;
  for (const key of ["mode", "scope"] as const)
    element<HTMLSelectElement>(`#${key}`).value = assist[key];
  isOpen = true;
  const [id, caret] = JSON.parse(sessionStorage.getItem(placeKey) ?? "[]");
  sessionStorage.removeItem(placeKey);
  const { segments } = manuscript;
  const first =
    segments.find((s) => s.id === id) ?? segments.find((s) => !s.confirmed) ?? surface.segment;
  surface.open(first, Math.min(caret ?? Infinity, first.text.length));
  showOrigins(showsOrigins);
  showCounts(manuscript.segments);
}

for (const key of ["mode", "scope"] as const) {
  const select = element<HTMLSelectElement>(`#${key}`);
  let byPointer = false;
  for (const type of ["pointerdown", "keydown"]) {
    select.addEventListener(type, () => {
      byPointer = type === "pointerdown";
    });
  }
  select.addEventListener("change", () => {
    if (!isOpen) return;
    assist = { ...assist, [key]: select.value };
    prompter.hide();
    emit({ type: "assist", assist });
    element("#model").dispatchEvent(new Event("recheck"));
    if (byPointer) surface.view.focus(); // Arrow keys change a select at every step.
  });
}
originsButton.addEventListener("click", () => {
  showOrigins(!showsOrigins);
  surface.view.focus();
});
const title = element<HTMLInputElement>(".title");
title.addEventListener("change", () => {
  document.title = `${title.value} · Foreword`;
});
title.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  surface.view.focus();
});
element("#download").addEventListener("click", () => {
  const empty = translating && surface.manuscript.segments.filter(({ text }) => !text).length;
  if (empty) announce(`Untranslated segments (${empty}) keep their source in the download.`, true);
});
window.addEventListener("pagehide", () => {
  const place = isOpen ? [surface.segment.id, surface.view.state.selection.main.head] : [];
  sessionStorage.setItem(placeKey, JSON.stringify(place));
});
element("#continue-here").addEventListener("click", () => location.reload());
// The line about the model changes when a download ends, and then there is something to ask for.
document.addEventListener("htmx:after:settle", () => {
  if (isOpen && surface.view.hasFocus && element("#model").dataset.stage === "ready")
    prompter.askIfSilent();
});
window.addEventListener("beforeunload", (event) => {
  if (courier.hasUnsavedText && !outbox.durable) event.preventDefault();
});
// A page restored from the back-forward cache has lost its socket, and may be out of date.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
setUpKeySheet(commands, () => surface.refresh());
logPageFocus(emit);
await courier.run();
