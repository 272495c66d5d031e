/** The socket's messages. docs/protocol.md describes each. */

import type { SegmentData } from "../text/segment.ts";

export const TAKEN_OVER = 4001;
export const SIGNED_OUT = 4003;
export const GONE = 4004;
export const HALTED = 4005;

export type Cause =
  | "type"
  | "compose"
  | "delete"
  | "cut"
  | "paste"
  | "drop"
  | "undo"
  | "redo"
  | "correct"
  | "external"
  | "replace"
  | "source";

export type Tool =
  "spelling" | "sentences" | "paragraph" | "translate" | "shorten" | "proofread" | "rephrase";

/** A supervised page is told only the keys that it needs in order to draw. */
export interface Assist {
  mode: string;
  grey_text: boolean;
  scope?: string;
  address?: string;
  boldness?: number;
  show_confidence: boolean;
  explain: boolean;
  feedback: boolean;
  rules?: boolean;
  name: string;
  description: string;
  brief?: string;
  tools: Tool[];
  first_language: string | null;
}

export interface Reference {
  client: string;
  seq: number;
  offset?: number;
}

interface Range {
  segment: number;
  start: number;
  end: number;
}

export interface About {
  segment: number;
  offset?: number;
  length?: number;
  query?: string;
}

/** An event, before it has been numbered and timed. */
export type Draft =
  | ({ type: "edit"; text: string; cause: Cause; restores?: Reference } & Range)
  | ({ type: "accept"; text: string; suggestion: string; proof: string | null } & Range)
  | ({ type: "caret" | "copy" } & Range)
  | ({ type: "request"; cause: "asked" | "pause" } & Range)
  | ({ type: "propose"; tool: Tool } & Range)
  | { type: "list"; request: number; cause: "open" | "reopen" | "aside" | "close" | "cancel" }
  | { type: "keep"; text: string; kept: boolean }
  | { type: "shown"; suggestion: string; text: string; alternatives: string[] }
  | { type: "dismiss"; suggestion: string }
  | { type: "explain"; suggestion: string | null }
  | { type: "flag"; suggestion: string; text: string; correction?: string; comment?: string }
  | { type: "navigate"; suggestion: string; row: number }
  | { type: "confirm"; segment: number; confirmed: boolean }
  | {
      type: "keydown" | "keyup";
      key: string;
      code: string;
      modifiers: string;
      repeat: boolean;
      composing: boolean;
    }
  | { type: "focus"; target: "editor" | "page"; focused: boolean }
  | { type: "clock"; sent_t: number; server_ms: number }
  | { type: "join"; segment: number }
  | { type: "split"; segment: number; source_offset: number; offset: number }
  | ({ type: "lookup"; topic: Topic } & About)
  | { type: "assist"; assist: Assist };

export type ClientEvent = Draft & { seq: number; t: number };

export interface State {
  type: "state";
  seq: number;
  revision: number;
  segments: SegmentData[];
  assist: Assist;
  conflict: boolean;
}

export interface Suggestion {
  type: "suggestion";
  seq: number;
  id: string | null;
  text: string;
  done: boolean;
  confidence: number | null;
  alternatives: Candidate[];
  as_list: boolean;
  hurried: boolean;
  draft: boolean;
  proof: string | null;
  origins: string;
  wait_ms: number;
  busy: boolean;
}

interface Candidate {
  text: string;
  confidence: number;
}

export interface Explanation {
  type: "explanation";
  suggestion: string | null;
  source: string;
  sureness: string;
  length: string;
  words: Candidate[];
  shown: number;
}

export type Span = [start: number, end: number];

export type Difference = ["same" | "removed" | "added", string];

export interface Proposal {
  type: "proposal";
  seq: number;
  id: string;
  start: number;
  end: number;
  text: string;
  alternatives: string[];
  differences: Difference[][];
  reason: string;
  withdrawn: boolean;
  proof: string | null;
}

export interface Progress {
  type: "progress";
  seq: number;
  stage: "downloading" | "loading" | "working" | "done" | "cancelled" | "refused" | "failed";
  message: string;
  percent: number | null;
  subject: Span | null;
}

/** A match, a term or some words, any of which may be accepted. */
export interface Offered {
  suggestion: string;
  text: string;
  alternatives: string[];
  proof: string;
}

export interface FoundMatch {
  score: number;
  name: string;
  differences: Difference[];
  offer: Offered;
}

export interface FoundTerm {
  start: number;
  end: number;
  offers: Offered[];
  forbidden: string[];
  note: string;
}

export interface Finding {
  code: string;
  message: string;
}

export interface Results {
  matches: { matches: FoundMatch[]; terms: FoundTerm[] };
  concordance: { hits: { source: string; target: string; name: string }[] };
  covered: { spans: Span[] };
  spelling: { spans: Span[] };
  kept: { words: string[] };
  translations: { start: number; end: number; offer: Offered };
  alternatives: { start: number; end: number; offer: Offered };
  checks: { findings: Finding[] };
}

export type Topic = keyof Results;

export interface Found {
  type: "found";
  seq: number;
  segment: number;
  topic: Topic;
  result: object;
}

export type ServerMessage =
  | State
  | Suggestion
  | Explanation
  | Proposal
  | Progress
  | Found
  | { type: "imposed"; assist: Assist }
  | { type: "ack"; seq: number }
  | { type: "pong"; t: number; server_ms: number }
  | { type: "error"; seq: number | null; code: string; message: string };
