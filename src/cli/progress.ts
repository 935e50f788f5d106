import { SingleBar } from 'cli-progress';

const PIPED_INTERVAL_MS = 5000;

/** Progress on standard error: a bar on a terminal, and elsewhere a line every few seconds. */
export class Progress {
  readonly #bar = new SingleBar({
    format: '{phase} [{bar}] {percentage}%',
    clearOnComplete: true,
    linewrap: true,
  });
  #printedAtMs = performance.now();

  show(phase: string, fraction: number): void {
    if (process.stderr.isTTY) {
      if (!this.#bar.isActive) this.#bar.start(1, 0, { phase });
      this.#bar.update(fraction, { phase });
    } else if (performance.now() - this.#printedAtMs > PIPED_INTERVAL_MS) {
      this.#printedAtMs = performance.now();
      this.print(`${phase} ${Math.floor(fraction * 100)}%`);
    }
  }

  /** A line that stays, above the bar. */
  print(line: string): void {
    process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${line}\n`);
  }

  stop(): void {
    this.#bar.stop();
  }
}
