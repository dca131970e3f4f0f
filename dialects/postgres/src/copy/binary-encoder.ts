// Encodes canonical cells as a binary COPY, which the server loads in about two thirds of the time of text.
import type { Column, RowBatch } from "@tableferry/sdk";
import { plainType } from "./binary-types.js";
import { type Form, WasmEncoder } from "./wasm-encoder.js";

const FORMS: Record<string, Form | undefined> = {
  smallint: "INT2",
  integer: "INT4",
  bigint: "INT8",
  numeric: "NUMERIC",
  real: "FLOAT4",
  "double precision": "FLOAT8",
  date: "DATE",
  "timestamp without time zone": "TIMESTAMP",
  "timestamp with time zone": "TIMESTAMP",
  "time without time zone": "TIME",
  boolean: "BOOLEAN",
  uuid: "UUID",
  jsonb: "JSONB",
  ...Object.fromEntries(
    ["text", "character", "character varying", "bpchar", "json", "bytea"].map((name) => [name, "BYTES"]),
  ),
};

function formOf(column: Column): Form | undefined {
  // Verbatim cells of these types are in the server's own text, not the canonical form.
  if (column.verbatim && ["boolean", "bytes", "instant"].includes(column.type.kind)) return undefined;
  return column.type.kind === "enum" ? "BYTES" : FORMS[plainType(column)];
}

/** Enough for any batch without a huge row. A larger memory isn't kept. */
const KEPT_BYTES = 32 << 20;

/** The memory that an encoder writes to. Encoders may share one if they take turns. */
export interface Output {
  wasm?: WasmEncoder;
}

export class BinaryEncoder {
  /** Undefined if a column has a type that is only written as text. */
  static for(columns: readonly Column[], output: Output = {}): BinaryEncoder | undefined {
    const forms = columns.map(formOf);
    return forms.includes(undefined) ? undefined : new BinaryEncoder(forms as Form[], output);
  }

  private constructor(
    private readonly forms: readonly Form[],
    private readonly output: Output,
  ) {}

  /**
   * The pieces are valid until the next call, and as long as the batch is. Undefined if the rows must go as text, as
   * for `infinity`.
   */
  encode(batch: RowBatch): Buffer[] | undefined {
    const bytes = WasmEncoder.bytesFor(batch);
    if (bytes > KEPT_BYTES) return WasmEncoder.create(bytes)?.encode(batch, this.forms);
    this.output.wasm ??= WasmEncoder.create(KEPT_BYTES);
    return this.output.wasm?.encode(batch, this.forms);
  }
}
