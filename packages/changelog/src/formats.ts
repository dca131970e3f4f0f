import { CanalEnvelope } from "./envelopes/canal.js";
import { DebeziumEnvelope } from "./envelopes/debezium.js";
import type { Envelope } from "./envelopes/envelope.js";
import { MaxwellEnvelope } from "./envelopes/maxwell.js";
import { OggEnvelope } from "./envelopes/ogg.js";
import { PlainRow } from "./envelopes/plain-row.js";
import type { Input } from "./input.js";

export const CHANGELOG_FORMATS = ["debezium-json", "canal-json", "maxwell-json", "ogg-json"] as const;
export type ChangelogFormat = (typeof CHANGELOG_FORMATS)[number];

const ENVELOPES = {
  "debezium-json": DebeziumEnvelope,
  "canal-json": CanalEnvelope,
  "maxwell-json": MaxwellEnvelope,
  "ogg-json": OggEnvelope,
  jsonl: PlainRow,
};

export function isChangelogFormat(format: string | undefined): format is ChangelogFormat {
  return CHANGELOG_FORMATS.some((each) => each === format);
}

export function envelopeOf(format: ChangelogFormat | "jsonl", input: Input): Envelope {
  return new ENVELOPES[format](input);
}
