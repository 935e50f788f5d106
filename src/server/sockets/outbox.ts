import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import { LIMITS } from '../limits.js';

// Few enough that requests are still answered while one post goes out to thousands of sockets.
const SOCKETS_PER_TURN = 256;
const FINAL_TEXT_FRAME = 0x81;

/**
 * UTF-8 with one character for each byte. Unlike buffers, such strings join without a copy or an allocation
 * outside the heap, and Node writes them as they are.
 */
export type Bytes = string & { readonly isBytes: true };

export function toBytes(text: string): Bytes {
  return (Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString('latin1')) as Bytes;
}

/** Flushes outboxes after the present turn of the event loop, so that a socket's messages share one write. */
export class Flusher {
  readonly #due: Outbox[] = [];

  add(outbox: Outbox): void {
    if (this.#due.push(outbox) === 1) setImmediate(this.#flushSome);
  }

  readonly #flushSome = () => {
    const outboxes = this.#due.splice(0, SOCKETS_PER_TURN);
    if (this.#due.length > 0) setImmediate(this.#flushSome);
    for (const outbox of outboxes) outbox.flush();
  };
}

/**
 * Writes a WebSocket's messages straight to its stream. That is safe because `ws` writes each of its own
 * frames whole and at once, as long as compression is off.
 */
export class Outbox {
  #frames = '';
  #waiting: (() => void)[] | undefined;

  constructor(
    private readonly socket: WebSocket,
    private readonly stream: Duplex,
    private readonly flusher: Flusher,
  ) {}

  get isFull(): boolean {
    return this.#frames.length + this.stream.writableLength > LIMITS.unsentBytesPerSocket;
  }

  send(message: Bytes): void {
    if (this.#frames === '') this.flusher.add(this);
    this.#frames += frameHeader(message.length) + message;
  }

  /** For when `isFull`. Never calls back if the socket closes first. */
  whenRoom(resume: () => void): void {
    (this.#waiting ??= []).push(resume);
    if (this.#frames === '') this.#watchRoom();
  }

  flush(): void {
    const frames = this.#frames;
    this.#frames = '';
    if (frames === '' || this.socket.readyState !== WebSocket.OPEN) return;
    this.stream.write(frames, 'latin1');
    this.#watchRoom();
  }

  #watchRoom(): void {
    if (this.socket.isPaused) return;
    if (!this.isFull) return this.#release();
    // A client that does not read its answers may not ask for more.
    this.socket.pause();
    this.stream.once('drain', () => {
      this.socket.resume();
      this.#release();
    });
  }

  #release(): void {
    const waiting = this.#waiting;
    if (!waiting) return;
    this.#waiting = undefined;
    for (const resume of waiting) resume();
  }
}

/** RFC 6455, section 5.2. */
function frameHeader(length: number): string {
  if (length < 126) return String.fromCharCode(FINAL_TEXT_FRAME, length);
  if (length < 2 ** 16) return String.fromCharCode(FINAL_TEXT_FRAME, 126, length >> 8, length & 0xff);
  const header = Buffer.from([FINAL_TEXT_FRAME, 127, 0, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(length, 6);
  return header.toString('latin1');
}
