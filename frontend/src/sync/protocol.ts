/** The socket's messages. docs/protocol.md describes each. */

import type { SegmentData } from "../text/segment.ts";

export const TAKEN_OVER = 4001;
export const GONE = 4004;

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
  | "source";

export interface Assist {
  mode: string;
  scope: string;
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

/** An event, before it has been numbered and timed. */
export type Draft =
  | ({ type: "edit"; text: string; cause: Cause; restores?: Reference } & Range)
  | ({ type: "accept"; text: string; suggestion: string; proof: string | null } & Range)
  | ({ type: "caret" | "copy" } & Range)
  | ({ type: "request"; cause: "asked" | "pause" } & Range)
  | { type: "shown"; suggestion: string; text: string; alternatives: string[] }
  | { type: "dismiss"; suggestion: string }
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
  alternatives: { text: string; confidence: number }[];
  as_list: boolean;
  hurried: boolean;
  draft: boolean;
  proof: string | null;
}

export type ServerMessage =
  | State
  | Suggestion
  | { type: "ack"; seq: number }
  | { type: "pong"; t: number; server_ms: number }
  | { type: "error"; seq: number | null; code: string; message: string };
