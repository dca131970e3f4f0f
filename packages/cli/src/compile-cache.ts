// From version 22, Node can keep the code that it has compiled. It runs what it finds there, so the folder must be one
// that no other user can write. Its own default is in the shared temporary folder, and isn't checked.

import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import module from "node:module";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";

const OTHERS_WRITE = 0o022;
const OTHERS_ENTER = 0o011;
/** In such a folder, only an entry's owner can replace it. */
const STICKY = 0o1000;

export function useCompileCache(): void {
  const { enableCompileCache } = module as { enableCompileCache?(folder: string): unknown };
  const user = process.geteuid?.();
  const { XDG_CACHE_HOME = "", NODE_DISABLE_COMPILE_CACHE } = process.env;
  if (!enableCompileCache || user === undefined || NODE_DISABLE_COMPILE_CACHE) return;
  try {
    const caches = isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(homedir(), ".cache");
    const folder = privateFolder(join(caches, "tableferry", "compiled"), user);
    if (folder) enableCompileCache(folder);
  } catch {
    // With no home, or one that is read-only, the command only starts more slowly.
  }
}

/** Makes the folder and returns its real path, unless another user could change what it holds. */
export function privateFolder(path: string, user: number): string | undefined {
  let existing = path;
  while (!existsSync(existing)) existing = dirname(existing);
  // Under sudo, this also keeps root's files out of the user's home.
  if (!isGuarded(realpathSync(existing), user)) return undefined;
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const real = realpathSync(path);
  const { uid, mode } = statSync(real);
  return uid === user && !(mode & (OTHERS_WRITE | OTHERS_ENTER)) && isGuarded(real, user) ? real : undefined;
}

/** Whether only the user and root can replace their entries in this folder, and in each above it. */
function isGuarded(folder: string, user: number): boolean {
  const { uid, mode } = statSync(folder);
  const isOpen = mode & OTHERS_WRITE && !(mode & STICKY);
  if (isOpen || (uid !== user && uid !== 0)) return false;
  return dirname(folder) === folder || isGuarded(dirname(folder), user);
}
