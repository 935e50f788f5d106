import { copyFile, mkdir, readdir } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installedPathOf, VENDOR_FILES, VENDOR_LICENSES } from '../src/server/graphiql-assets.js';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const SOURCES = join(ROOT, 'src');

/** Every file under src/, by its full path. */
export async function sourceFiles(): Promise<string[]> {
  const entries = await readdir(SOURCES, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** Copies what the compiler leaves behind: Lua scripts, pages, and GraphiQL's bundles with their licences. */
export async function copyAssets(outDir: string): Promise<void> {
  const own = (await sourceFiles()).filter((file) => !file.endsWith('.ts'));
  const copies = [
    ...own.map((file) => [file, relative(SOURCES, file)] as const),
    ...Object.entries({ ...VENDOR_FILES, ...VENDOR_LICENSES }).map(
      ([name, file]) => [installedPathOf(file), join('server/graphiql', name)] as const,
    ),
  ];
  for (const [from, to] of copies) {
    await mkdir(dirname(join(outDir, to)), { recursive: true });
    await copyFile(from, join(outDir, to));
  }
}
