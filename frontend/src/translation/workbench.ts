/** A translation's page: joins the rows, the panel, the finder and the reading aids. */
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { fitBetweenBars } from "../page/bars.ts";
import { announce, element } from "../page/dom.ts";
import { always, type Commands } from "../page/keys.ts";
import { checkSpelling } from "../surface/spelling-marks.ts";
import type { Layout, Surface } from "../surface/surface.ts";
import { Lookups } from "../sync/lookups.ts";
import type { Draft, Found, Reference, Results } from "../sync/protocol.ts";
import { hitsIn } from "../text/search.ts";
import type { Segment } from "../text/segment.ts";
import { nextTag } from "../text/tags.ts";
import type { Bench } from "./bench.ts";
import { Finder } from "./finder.ts";
import { Panel } from "./panel.ts";
import { Rows } from "./rows.ts";
import { SourceReader } from "./source-reader.ts";
import { TargetReader } from "./target-reader.ts";
import { WordMenu } from "./word-menu.ts";

/** Shading costs a call to the model, so it waits for a gap between keys. */
const PAUSE_MS = 300;
const HIT = Decoration.mark({ attributes: { "data-hit": "" } });

export class Workbench implements Layout {
  readonly #bench: Bench;
  readonly #rows: Rows;
  readonly #finder: Finder;
  readonly #panel: Panel;
  readonly #source: SourceReader;
  readonly #target: TargetReader;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(sheet: HTMLElement, surface: () => Surface, emit: (event: Draft) => Reference) {
    this.#bench = { surface, emit, lookups: new Lookups(emit), menu: new WordMenu() };
    this.#rows = new Rows(sheet, surface, () => this.#source.mark());
    this.#finder = new Finder(this.#rows, surface);
    this.#panel = new Panel(this.#bench);
    this.#source = new SourceReader(sheet, this.#bench, (offset) => this.#split(offset));
    this.#target = new TargetReader(this.#bench);
    // Keys put away whatever the pointer has called up.
    document.addEventListener(
      "keydown",
      () => {
        if (this.#bench.menu.isEngaged || document.activeElement?.matches(".source")) return;
        this.#bench.lookups.drop("translations", "alternatives");
        this.#bench.menu.close();
      },
      { capture: true },
    );
    fitBetweenBars(element("#panel"));
    element("#new-term").addEventListener("htmx:after:request", ({ currentTarget }) => {
      if ((currentTarget as Element).querySelector(".notice")) return;
      (currentTarget as HTMLDialogElement).close();
      surface().open(surface().segment, surface().view.state.selection.main.head);
    });
  }

  /** Keys that the grey text has too, which an open word menu takes first. */
  get menuCommands(): Commands {
    const { menu } = this.#bench;
    return {
      dismiss: () => menu.close(),
      nextRow: () => menu.step(1),
      previousRow: () => menu.step(-1),
      takeRow: () => menu.takeChosen(),
      ask: () => this.#target.showAlternatives(),
    };
  }

  get commands(): Commands {
    const { surface } = this.#bench;
    return {
      confirm: always(() => this.#confirm()),
      nextSegment: always(() => this.#goTo(this.#beyond().at(0))),
      previousSegment: always(() =>
        this.#goTo(
          this.#rows.column.shown.findLast(({ place }) => place < surface().segment.place),
        ),
      ),
      copySource: always(() => surface().insert(surface().segment.source, { cause: "source" })),
      nextTag: always(() => {
        const tag = nextTag(surface().segment.source, surface().segment.text);
        if (tag) surface().insert(tag, { cause: "source" });
        else announce("No tag is missing.", true);
      }),
      match1: always(() => this.#panel.takeMatch(0)),
      match2: always(() => this.#panel.takeMatch(1)),
      match3: always(() => this.#panel.takeMatch(2)),
      concordance: always(() => this.#panel.openConcordance()),
      addTerm: always(() => this.#panel.openNewTerm()),
      readSource: always(() => this.#source.enter()),
      join: always(() => this.#join()),
      find: always(() => this.#finder.open()),
    };
  }

  extension(): Extension {
    const { pattern } = this.#rows;
    const hits = EditorView.decorations.compute(["doc"], ({ doc }) =>
      Decoration.set(hitsIn(doc.toString(), pattern).map(({ from, to }) => HIT.range(from, to))),
    );
    return [this.#target.extension, pattern ? hits : []];
  }

  /** The page starts again, with a new manuscript. */
  reset(): void {
    this.#rows.findings.clear();
    this.#finder.clear();
  }

  place(segment: Segment, editor: HTMLElement): Record<string, string> {
    if (!this.#rows.column.shown.includes(segment)) this.#finder.clear();
    return this.#rows.place(segment, editor);
  }

  entered(segment: Segment): void {
    this.#bench.menu.close();
    this.#source.shade([]);
    this.#source.underlineTerms([]);
    this.#panel.load(segment, (terms) => this.#source.underlineTerms(terms));
    this.#readAfterPause();
  }

  changed(segment: Segment): void {
    if (!segment.confirmed) this.#rows.findings.delete(segment);
    if (segment !== this.#bench.surface().segment) {
      this.#rows.draw(segment);
      return;
    }
    this.#bench.menu.close();
    this.#bench.lookups.drop("translations", "alternatives");
    this.#rows.drawState(segment);
    this.#readAfterPause();
  }

  showOrigins(shown: boolean): void {
    this.#rows.showsOrigins = shown;
    this.#rows.drawAll();
  }

  receive(message: Found): void {
    if (message.topic === "checks") this.#warn(message);
    else this.#bench.lookups.receive(message);
  }

  #warn(message: Found): void {
    const segment = this.#bench
      .surface()
      .manuscript.segments.find(({ id }) => id === message.segment);
    const { findings = [] } = message.result as Partial<Results["checks"]>;
    if (!segment?.confirmed) return;
    this.#rows.findings.set(segment, findings);
    this.#rows.drawState(segment);
    announce(
      `Segment ${segment.place + 1} has ${findings.length === 1 ? "a warning" : "warnings"}.`,
      true,
    );
  }

  #readAfterPause(): void {
    clearTimeout(this.#timer);
    this.#bench.lookups.drop("covered");
    this.#timer = setTimeout(() => {
      const { id, text } = this.#bench.surface().segment;
      if (!text.trim()) return this.#source.shade([]);
      checkSpelling(this.#bench.surface, this.#bench.lookups);
      this.#bench.lookups.ask("covered", { segment: id }, ({ spans = [] }) =>
        this.#source.shade(spans),
      );
    }, PAUSE_MS);
  }

  #beyond(): Segment[] {
    const open = this.#bench.surface().segment;
    return this.#rows.column.shown.filter(({ place }) => place > open.place);
  }

  #goTo(segment: Segment | undefined): void {
    if (segment) this.#bench.surface().open(segment);
  }

  #confirm(): void {
    const surface = this.#bench.surface();
    const { segment } = surface;
    const wasOpen = !segment.confirmed;
    if (!segment.text.trim() && !segment.locked)
      announce("The translation is empty, so it is not confirmed.", true);
    surface.confirm(segment, true);
    const isOpen = (each: Segment) => !each.locked && !each.confirmed;
    const beyond = this.#beyond().filter(({ locked }) => !locked);
    const passedOver = this.#rows.column.shown.find((each) => isOpen(each) && each !== segment);
    this.#goTo(beyond.find(isOpen) ?? beyond[0] ?? passedOver);
    if (wasOpen && !surface.manuscript.segments.some(isOpen))
      announce("Every segment is confirmed.", true);
  }

  #join(): void {
    const { segment, manuscript } = this.#bench.surface();
    const following = manuscript.segments[segment.place + 1];
    if (!following) announce("No segment follows this one.", true);
    else if (following.unit !== segment.unit)
      announce("The file keeps these two segments apart.", true);
    else
      this.#regroup(
        [segment, following],
        () => manuscript.join(segment, following),
        (joined) => manuscript.part(joined, segment, following),
      );
  }

  /** The target is cut at the caret. */
  #split(offset: number): void {
    const { segment, manuscript, view } = this.#bench.surface();
    const split = () => manuscript.split(segment, offset, view.state.selection.main.head);
    this.#regroup([segment], split, (left, right) => manuscript.join(left, right));
  }

  #regroup(
    old: Segment[],
    change: () => Segment[],
    revert?: (...made: [Segment, Segment]) => Segment[],
  ): void {
    const surface = this.#bench.surface();
    if (old.some(({ locked }) => locked) || surface.isLocked) return;
    surface.view.contentDOM.blur(); // While the segment that it would report still exists.
    const made = change();
    surface.history.restart(
      revert ? () => this.#regroup(made, () => revert(...(made as [Segment, Segment]))) : null,
    );
    this.#rows.column.replace(old, made);
    this.#rows.drawAll();
    this.#goTo(made[0]);
  }
}
