/** What the server sends and takes, as in `judging/screens.py`. Offsets count code points. */

export type Span = [start: number, end: number];
export type Side = "text" | "source";

export interface Passage {
  text: string;
  words: Span[];
  highlights: Span[];
}

export interface Question {
  criterion: string;
  title: string;
  wording: string;
  labels: string[];
  names: string[];
}

export interface Screen {
  source: Passage;
  texts: [Passage] | [Passage, Passage];
  questions: Question[];
  label: string | null;
}

export interface Mark {
  criterion: string;
  label: string;
  side?: Side | null;
  start?: number | null;
  end?: number | null;
}

export interface Turn {
  turn: string;
  screen: Screen;
  is_test: boolean;
  done: number;
  total: number;
}

export interface Answer {
  turn: string;
  marks: Mark[];
  comment: string;
  skipped: boolean;
}

export interface Feedback {
  correct: boolean;
  expected: string[];
}

/** One of `next`, `feedback` and `go` is set. */
export interface Reply {
  next?: Turn;
  feedback?: Feedback;
  go?: string;
  remark?: string;
}

/** One item on the page. `marks` is null until the rater has said anything. */
export interface Task {
  marks(): Mark[] | null;
  /** Why the answer cannot be sent yet, if so. The focus goes to what is lacking. */
  lack(): string | null;
  /** Whether the key was one of this task's. */
  press(key: string, extending: boolean): boolean;
  focus(): void;
}

export type TaskMaker = new (screen: Screen, draft: Mark[] | null, changed: () => void) => Task;

export const spanOf = (mark: Mark): Span => [mark.start ?? 0, mark.end ?? 0];
export const overlap = (one: Span, other: Span): boolean => one[0] < other[1] && other[0] < one[1];
