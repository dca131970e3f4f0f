import { CDC } from "./cdc.js";
import { ASSERT, CONSOLE } from "./checks.js";
import { FAKE } from "./fake.js";
import { FILE_SINK, FILE_SOURCE } from "./files.js";
import { SINK, SOURCE } from "./jdbc.js";
import { KAFKA_SINK, KAFKA_SOURCE } from "./kafka.js";
import { TRANSFORMS } from "./transforms.js";

/** Each section's plugins, with their options. */
export const PLUGINS = {
  source: {
    Jdbc: SOURCE,
    "MySQL-CDC": CDC,
    "Postgres-CDC": CDC,
    LocalFile: FILE_SOURCE,
    FakeSource: FAKE,
    Kafka: KAFKA_SOURCE,
  },
  transform: TRANSFORMS,
  sink: { Jdbc: SINK, Console: CONSOLE, LocalFile: FILE_SINK, Assert: ASSERT, Kafka: KAFKA_SINK },
} as const;
