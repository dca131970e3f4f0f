import { CDC } from "./cdc.js";
import { ASSERT, CONSOLE } from "./checks.js";
import { FAKE } from "./fake.js";
import { FILE_SINK, FILE_SOURCE } from "./files.js";
import { SINK, SOURCE } from "./jdbc.js";

/** Each section's plugins, with their options. */
export const PLUGINS = {
  source: { Jdbc: SOURCE, "MySQL-CDC": CDC, "Postgres-CDC": CDC, LocalFile: FILE_SOURCE, FakeSource: FAKE },
  sink: { Jdbc: SINK, Console: CONSOLE, LocalFile: FILE_SINK, Assert: ASSERT },
} as const;
