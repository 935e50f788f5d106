import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { expect, inject, onTestFinished } from 'vitest';
import { createDatabase } from '../support/database.js';
import { spawnFreshet } from '../support/process.js';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const TIMEOUT_MS = 60_000;

export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.TEST_CHROMIUM ?? onPath;
  if (!executablePath) {
    throw new Error('Install Chromium, or set TEST_CHROMIUM to the path of a Chromium or Chrome.');
  }
  // No name resolves, which also stops the browser's own background requests.
  return chromium.launch({
    executablePath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/** `freshet dev` as a process, compiled as the package is, on a fresh database. */
export async function startDev(...flags: string[]) {
  const folder = await mkdtemp(join(tmpdir(), 'freshet-browser-'));
  const env = {
    FRESHET_DATA_DIR: folder,
    DATABASE_URL: await createDatabase(),
    REDIS_URL: inject('redisUrl'),
  };
  const { url, stop } = await spawnFreshet(['dev', ...flags], { env });
  return { url, close: () => stop().then(() => rm(folder, { recursive: true, force: true })) };
}

/** A page that may reach its own server alone. Any other request, and any error in it, fails the test. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 840 }, ...options });
  const problems: string[] = [];
  const isForeign = ({ host }: URL) => host !== new URL(url).host;
  await context.route(isForeign, (route) => {
    problems.push(`request to ${route.request().url()}`);
    return route.abort();
  });
  const page = await context.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on(
    'websocket',
    (socket) => isForeign(new URL(socket.url())) && problems.push(`socket to ${socket.url()}`),
  );
  page.on('pageerror', (error) => problems.push(error.message));
  // What the content security policy blocks shows here.
  page.on(
    'console',
    (message) => message.type() === 'error' && problems.push(`${message.text()} ${message.location().url}`),
  );
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Saves a picture if TEST_SCREENSHOTS names a folder. */
export async function screenshot(page, name: string) {
  const folder = process.env.TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: 'disabled' });
}
