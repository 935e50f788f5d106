import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline as connect, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { TextDecoder } from 'node:util';
import { createGunzip } from 'node:zlib';
import { UsageError } from '../../errors.js';

export interface TextOptions {
  /** For a file that is neither UTF-8 nor UTF-16. A byte-order mark overrules it. */
  encoding?: string;
  /** Told how many bytes of the file, as it is stored, have been read so far. */
  onBytes?: (bytes: number) => void;
}

export interface RegularFile {
  path: string;
  sizeBytes: number;
}

export const MAX_LINE_LENGTH = 2 ** 20;
const MAGIC_BYTES = 64;

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
  EPIPE: 'its reader has gone',
  Z_BUF_ERROR: 'its gzip data is cut short',
  Z_DATA_ERROR: 'its gzip data is damaged',
};

/** Puts a failure of the file system in the operator's words. Other errors pass unchanged. */
export function explainFileError(error: unknown, verb: 'read' | 'write', path: string): unknown {
  const problem = FILE_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''];
  return problem ? new UsageError(`Cannot ${verb} ${path}: ${problem}.`) : error;
}

/** A file's text (`-` is standard input), unzipped and decoded, with every line ending in `\n`. */
export async function* readText(path: string, options: TextOptions = {}): AsyncGenerator<string> {
  try {
    let [start, bytes] = await peek(readBytes(path, options.onBytes));
    if (start[0] === 0x1f && start[1] === 0x8b) {
      [start, bytes] = await peek(connect(Readable.from(bytes), createGunzip(), () => undefined));
    }
    let heldBack = '';
    for await (const chunk of decode(bytes, encodingOf(start, options.encoding))) {
      // A CRLF can straddle two chunks.
      const text = heldBack + chunk;
      heldBack = text.endsWith('\r') ? '\r' : '';
      yield text.slice(0, text.length - heldBack.length).replace(/\r\n?/g, '\n');
    }
    if (heldBack) yield '\n';
  } catch (error) {
    throw explainFileError(error, 'read', path);
  }
}

export async function* splitLines(
  text: AsyncIterable<string>,
  maxLength = MAX_LINE_LENGTH,
): AsyncGenerator<[line: number, text: string]> {
  let number = 0;
  let rest = '';
  for await (const chunk of text) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) yield [++number, line];
    if (rest.length > maxLength) {
      throw new UsageError(`Line ${number + 1} is longer than ${maxLength / 2 ** 20} MiB.`);
    }
  }
  if (rest) yield [number + 1, rest];
}

/** Gives `work` a path that can be read more than once: a pipe is first copied to a temporary file. */
export async function withRegularFile<Result>(
  path: string,
  work: (file: RegularFile) => Promise<Result>,
): Promise<Result> {
  const fail = (error: unknown) => {
    throw explainFileError(error, 'read', path);
  };
  const stats = path === '-' ? undefined : await stat(path).catch(fail);
  if (stats?.isFile()) return work({ path, sizeBytes: stats.size });

  const folder = await mkdtemp(join(tmpdir(), 'freshet-'));
  try {
    const copy = createWriteStream(join(folder, 'input'));
    await pipeline(readBytes(path), copy).catch(fail);
    return await work({ path: String(copy.path), sizeBytes: copy.bytesWritten });
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function* readBytes(path: string, onBytes?: (bytes: number) => void): AsyncGenerator<Buffer> {
  const stream: AsyncIterable<Buffer> = path === '-' ? process.stdin : createReadStream(path);
  let total = 0;
  for await (const chunk of stream) {
    total += chunk.length;
    onBytes?.(total);
    yield chunk;
  }
}

/** The first bytes of a stream, and the whole stream again. */
async function peek(source: AsyncIterable<Buffer>): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const chunks = source[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < MAGIC_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* whole() {
    try {
      yield start;
      yield* { [Symbol.asyncIterator]: () => chunks };
    } finally {
      await chunks.return?.();
    }
  }
  return [start, whole()];
}

function encodingOf(start: Buffer, given: string | undefined): string {
  const magic = start.toString('hex', 0, 4);
  if (magic === '504b0304' || magic === 'd0cf11e0') {
    throw new UsageError('This is a workbook or a zip archive. Save it as CSV, or unpack it, first.');
  }
  if (magic.startsWith('efbbbf')) return 'utf-8';
  if (magic.startsWith('fffe')) return 'utf-16le';
  if (magic.startsWith('feff')) return 'utf-16be';
  if (given) return given;
  // Without a mark, UTF-16 shows in the zero halves of its first ASCII characters.
  if (/^..00..00$/.test(magic)) return 'utf-16le';
  return /^00..00..$/.test(magic) ? 'utf-16be' : 'utf-8';
}

async function* decode(bytes: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new UsageError(`--encoding ${encoding} is unknown. Try windows-1252, shift_jis or gbk.`);
  }
  let line = 1;
  const step = (chunk?: Buffer) => {
    try {
      const text = decoder.decode(chunk, { stream: chunk !== undefined });
      line += countLineEnds(text);
      return text;
    } catch {
      const [readable = ''] = new TextDecoder(encoding).decode(chunk).split(/(?<=[^\uFFFD])\uFFFD/, 1);
      throw new UsageError(
        `Line ${line + countLineEnds(readable)} is not valid ${decoder.encoding.toUpperCase()}. To import ` +
          'a file in another encoding, name it with --encoding (Excel often writes windows-1252).',
      );
    }
  };
  for await (const chunk of bytes) yield step(chunk);
  yield step();
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
