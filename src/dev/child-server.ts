import { spawn, type SpawnOptions } from 'node:child_process';

const START_TIMEOUT_MS = 120_000;
const KEPT_OUTPUT_CHARS = 64_000;

export interface ChildServerOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  /** What the server prints once it takes connections. */
  ready: RegExp;
  /** Sent if this process ends first, however it ends. Default SIGKILL. */
  orphanSignal?: NodeJS.Signals;
  /** Written to the server's standard input: for settings that must not show in the process list. */
  input?: string;
}

export interface ChildServer {
  pid: number;
  /** The match of `ready`. */
  announcement: RegExpExecArray;
  /** The exit code, or null after death by a signal. */
  exited: Promise<number | null>;
  /** The latest of what it printed, on either stream. */
  output(): string;
  /** Waits for the exit. Does nothing to a server that has ended already. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs a server that never outlives this process. Rejects, with its output, if it fails to start. */
export async function startChildServer(
  program: string,
  args: string[],
  { ready, orphanSignal = 'SIGKILL', input, ...options }: ChildServerOptions,
): Promise<ChildServer> {
  // In a process group of its own, so that Ctrl+C reaches this process alone, which then stops things in order.
  const child = spawn(program, args, { ...options, detached: process.platform !== 'win32' });
  const pid = await new Promise<number>((resolve, reject) => {
    child.on('error', reject);
    if (child.pid) resolve(child.pid);
  });
  child.once('exit', watchOver(pid, orphanSignal));
  child.stdin.on('error', () => undefined).end(input);

  const exited = new Promise<number | null>((resolve) => child.once('close', resolve));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    // A suspended process acts on a signal only once it runs again.
    if (process.platform !== 'win32') child.kill('SIGCONT');
    return exited;
  };

  let output = '';
  const timer = setTimeout(() => void stop('SIGKILL'), START_TIMEOUT_MS);
  const announcement = await new Promise<RegExpExecArray>((resolve, reject) => {
    let match: RegExpExecArray | null = null;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-KEPT_OUTPUT_CHARS);
        match ??= ready.exec(output);
        if (match) resolve(match);
      });
    }
    void exited.then(() => reject(new Error(`${program} ended before it was ready:\n${output}`)));
  }).finally(() => clearTimeout(timer));

  return { pid, announcement, exited, output: () => output, stop };
}

/**
 * No exit handler runs after `kill -9`, but the kernel still closes our pipes. So a shell waits on one,
 * and signals the server if the pipe closes without a word. Returns the function that says the word.
 */
function watchOver(pid: number, signal: NodeJS.Signals): () => void {
  const script = `read -r _ || { kill -s ${signal.replace('SIG', '')} ${pid}; kill -s CONT ${pid}; }`;
  const watchdog = spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Windows has no such shell, and ends a process's children by itself.
  watchdog.on('error', () => undefined);
  watchdog.stdin.on('error', () => undefined);
  return () => void watchdog.stdin.end('\n');
}
