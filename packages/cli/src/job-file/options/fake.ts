import { SCHEMA } from "./schema.js";
import { NO_MASK_KEY, NO_SUBSET, SHAPE } from "./shape.js";
import { type OptionTable, OUTPUT } from "./table.js";

const MODES = ["range", "template"] as const;

type NumberOptions<Type extends string> = Record<`${Type}Mode`, readonly [typeof MODES, string]> &
  Record<`${Type}Min` | `${Type}Max`, readonly ["text", string]> &
  Record<`${Type}Template`, readonly ["list", string]>;

function numberOptions<Type extends string>(type: Type) {
  return {
    [`${type}Mode`]: [MODES, `${type}.fake.mode`],
    [`${type}Min`]: ["text", `${type}.min`],
    [`${type}Max`]: ["text", `${type}.max`],
    [`${type}Template`]: ["list", `${type}.template`],
  } as unknown as NumberOptions<Type>;
}

export const FAKE_ROW = {
  title: "a listed row",
  honoured: { kind: [["insert", "update_before", "update_after", "delete"], "kind"], fields: ["any", "fields"] },
  ignored: [],
  refused: {},
} as const satisfies OptionTable;

const NO_VECTORS = 'Declare the column as "array<float>", and set array.size.';

export const FAKE_TABLE = {
  title: "a table of a FakeSource",
  honoured: {
    schema: ["block", "schema"],
    rows: ["blocks", "rows"],
    rowCount: ["whole", "row.num"],
    splitCount: ["count", "split.num"],
    pause: ["whole", "split.read-interval"],
    seed: ["whole", "seed"],
    mapSize: ["whole", "map.size"],
    arraySize: ["whole", "array.size"],
    bytesLength: ["whole", "bytes.length"],
    stringLength: ["whole", "string.length"],
    stringMode: [MODES, "string.fake.mode"],
    stringTemplate: ["list", "string.template"],
    ...numberOptions("tinyint"),
    ...numberOptions("smallint"),
    ...numberOptions("int"),
    ...numberOptions("bigint"),
    ...numberOptions("float"),
    ...numberOptions("double"),
    year: ["list", "date.year.template"],
    month: ["list", "date.month.template"],
    day: ["list", "date.day.template"],
    hour: ["list", "time.hour.template"],
    minute: ["list", "time.minute.template"],
    second: ["list", "time.second.template"],
  },
  ignored: [],
  refused: { "vector.*": NO_VECTORS, "binary.vector.*": NO_VECTORS },
  inner: { schema: SCHEMA, rows: FAKE_ROW },
} as const satisfies OptionTable;

export const FAKE = {
  title: "a FakeSource",
  honoured: {
    ...OUTPUT,
    ...SHAPE,
    parallelism: ["count", "parallelism"],
    tables: ["blocks", "tables_configs"],
    excludeColumns: ["list", "exclude-column"],
    ...FAKE_TABLE.honoured,
  },
  ignored: [],
  refused: { ...FAKE_TABLE.refused, ...NO_MASK_KEY, ...NO_SUBSET },
  inner: { ...FAKE_TABLE.inner, tables: FAKE_TABLE },
} as const satisfies OptionTable;
