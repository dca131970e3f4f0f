import { createRequire } from "node:module";
import type Driver from "pg";

/**
 * Loads `pg`. Where there is no `navigator`, as in Node 20, it makes a `Response` to find out whether it runs in
 * Cloudflare, and that loads all of `fetch`, which takes longer than the driver. So it is lent one while it loads.
 */
function loadDriver(): typeof Driver {
  const require = createRequire(import.meta.url);
  if ("navigator" in globalThis) return require("pg");
  Reflect.set(globalThis, "navigator", { userAgent: "Node.js" });
  try {
    return require("pg");
  } finally {
    Reflect.deleteProperty(globalThis, "navigator");
  }
}

export const { Client, DatabaseError } = loadDriver();
