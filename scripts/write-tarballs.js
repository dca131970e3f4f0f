import { join } from "node:path";
import { npmExec, PACKAGES, PNPM } from "./workspace.js";

/** Packs every package, as it was last built, into a folder. Gives each tarball's path by its package's name. */
export function writeTarballs(destination) {
  const filters = PACKAGES.map(({ manifest }) => `--filter=${manifest.name}`);
  // Unlike npm, pnpm turns `workspace:` into versions and adds the root's LICENSE.
  npmExec([PNPM, ...filters, "pack", "--pack-destination", destination], { quiet: true });
  return Object.fromEntries(
    PACKAGES.map(({ manifest: { name, version } }) => [
      name,
      join(destination, `${name.slice(1).replace("/", "-")}-${version}.tgz`),
    ]),
  );
}
