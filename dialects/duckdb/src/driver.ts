// The driver's values. It is CommonJS in about 200 files, and `import` would first parse each of them for its exports,
// which doubles the time that it takes to load.

import { createRequire } from "node:module";
import type * as Api from "@duckdb/node-api";

export const api: typeof Api = createRequire(import.meta.url)("@duckdb/node-api");
