import { isUtf8 } from "node:buffer";
import { type Envelope, envelopeOf, errorAt, JsonObject, type Op, type Place } from "@tableferry/changelog/internal";
import type { Message } from "../client/messages.js";
import type { Format, SourceSettings } from "../url.js";

/** What reading any of a source's topics needs. */
export interface ReadSettings extends SourceSettings {
  format: Format;
  warn(message: string): void;
}

/** Opens one topic's messages in an envelope, whose errors then name the topic, the partition and the offset. */
export class MessageDecoder {
  readonly envelope: Envelope;
  readonly #place: Place;
  #partition = -1;

  constructor(
    private readonly topic: string,
    { format, values, warn }: ReadSettings,
  ) {
    this.#place = { label: topic, holdsMessages: true };
    this.envelope = envelopeOf(format, { file: this.#place, options: values, warn });
  }

  /** Undefined for a tombstone, or another message that changes no row. */
  open(partition: number, { value, offset }: Message): Op | undefined {
    if (value === null) return undefined;
    if (partition !== this.#partition) this.#place.label = `${this.topic}, partition ${partition}`;
    this.#partition = partition;
    if (value[0] === 0) {
      const hint = "Avro, Protobuf and a schema registry aren't supported. Have the producer write plain JSON.";
      throw errorAt(this.#place, offset, "the message starts as a schema registry's do", hint);
    }
    if (!isUtf8(value)) throw errorAt(this.#place, offset, "the message isn't UTF-8", "Each message must be JSON.");
    return this.envelope.open({ bytes: value, number: offset });
  }

  /** The message's key, if that is a JSON object. */
  keyOf({ key, offset }: Message): JsonObject | undefined {
    try {
      return key ? new JsonObject(this.#place).scan({ bytes: key, number: offset }) : undefined;
    } catch {
      return undefined;
    }
  }
}
