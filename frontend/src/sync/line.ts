/** One socket, from its hello until it closes or falls silent. */

import type { ClientEvent, ServerMessage } from "./protocol.ts";

const PING_MS = 3000;
const MISSED_PINGS = 2;
const LOST = 1006;

export class Line {
  /** Settles with the close code. */
  readonly closed: Promise<number>;
  /** It opened, and was then given up. That may be no more than a long message on a slow link. */
  fellSilent = false;
  readonly #socket: WebSocket;
  #finish: (code: number) => void = () => {};

  constructor(
    path: string,
    hello: { client: string; revision: number | null },
    patience: number,
    onMessage: (message: ServerMessage) => void,
  ) {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
    this.#socket = socket;
    // After a sleep or a change of network, a dead socket can look open for minutes.
    let missed = 0;
    const heartbeat = setInterval(() => {
      if (missed++ < MISSED_PINGS * patience) return this.ping();
      this.fellSilent = socket.readyState === WebSocket.OPEN;
      this.close();
    }, PING_MS);
    this.closed = new Promise((resolve) => {
      this.#finish = (code) => {
        clearInterval(heartbeat);
        socket.onopen = socket.onmessage = socket.onclose = null;
        socket.close();
        resolve(code);
      };
    });
    socket.onopen = () => this.#send({ type: "hello", ...hello });
    socket.onclose = ({ code }) => this.#finish(code);
    socket.onmessage = ({ data }) => {
      missed = 0;
      onMessage(JSON.parse(data));
    };
  }

  send(event: ClientEvent): void {
    this.#send(event);
  }

  ping(): void {
    this.#send({ type: "ping", t: performance.now() });
  }

  close(): void {
    this.#finish(LOST);
  }

  #send(message: object): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
