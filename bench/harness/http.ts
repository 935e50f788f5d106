import { connect, type Socket } from 'node:net';

const TIMEOUT_MS = 60_000;
const LENGTH = /\r\ncontent-length: (\d+)/i;
const DATA = Buffer.from('{"data":{');
const ERRORS = Buffer.from('"errors":');

/** A keep-alive connection that does as little as it can, since it shares the cores with what it measures. */
export class Connection {
  readonly #socket: Socket;
  #waiting: { resolve(body: Buffer): void; reject(error: Error): void } | undefined;
  #received: Buffer | undefined;

  constructor(port: number) {
    this.#socket = connect({ port, host: '127.0.0.1', noDelay: true, timeout: TIMEOUT_MS });
    this.#socket.on('data', (chunk: Buffer) => this.#read(chunk));
    this.#socket.on('timeout', () => this.#socket.destroy(new Error('The server did not answer.')));
    this.#socket.on('error', (error) => this.#waiting?.reject(error));
    this.#socket.on('close', () => this.#waiting?.reject(new Error('The server closed the connection.')));
  }

  get isOpen(): boolean {
    return this.#socket.writable;
  }

  /** One at a time. Rejects unless the answer is a 200 with data and no errors. */
  send(request: Buffer): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.#socket.write(request, (error) => error && reject(error));
    });
  }

  close(): void {
    this.#socket.destroy();
  }

  #read(chunk: Buffer): void {
    const bytes = (this.#received = this.#received ? Buffer.concat([this.#received, chunk]) : chunk);
    const headEnd = bytes.indexOf('\r\n\r\n');
    if (headEnd < 0) return;
    const head = bytes.toString('latin1', 0, headEnd);
    const length = Number(LENGTH.exec(head)?.[1]);
    const body = bytes.subarray(headEnd + 4);
    if (body.length < length) return;

    this.#received = undefined;
    const isGood =
      head.startsWith('HTTP/1.1 200') &&
      body.length === length &&
      DATA.equals(body.subarray(0, DATA.length)) &&
      !body.includes(ERRORS);
    if (isGood) this.#waiting?.resolve(body);
    else this.#waiting?.reject(new Error(`A bad answer: ${bytes.toString('utf8', 0, 1500)}`));
  }
}

/** For one request, outside of what is timed. */
export async function ask<Data>(port: number, request: Buffer): Promise<Data> {
  const connection = new Connection(port);
  try {
    return (JSON.parse(String(await connection.send(request))) as { data: Data }).data;
  } finally {
    connection.close();
  }
}
