// The transforms that look at a row's change, and not at its values.
import { OPERATION_NAMES } from "@tableferry/core/internal";
import { didYouMean } from "@tableferry/sdk/internal";
import { filled, includeOrExclude, type StageReader } from "./stage-reader.js";

const SHORT_KIND =
  "CASE __operation__ WHEN 'INSERT' THEN '+I' WHEN 'UPDATE_BEFORE' THEN '-U' WHEN 'UPDATE_AFTER' THEN '+U' ELSE '-D' END";

const milliseconds = (instant: string) => `CAST(extract(epoch FROM ${instant}) * 1000 AS bigint)`;

const METADATA = new Map([
  ["Database", "__database_name__"],
  ["Table", "__table_name__"],
  ["RowKind", SHORT_KIND],
  ["EventTime", milliseconds("coalesce(__commit_time__, now())")],
  ["SourceTimestamp", milliseconds("__commit_time__")],
  ["Delay", `${milliseconds("now()")} - ${milliseconds("__commit_time__")}`],
]);

export const readFilterRowKind: StageReader<"FilterRowKind"> = (options, place) => {
  const { option, includes, names } = includeOrExclude(options, "kinds", place);
  const kinds = names.map((name) => {
    const kind = OPERATION_NAMES.find((each) => each === name.trim().toUpperCase());
    if (kind) return kind;
    const hint = `Use ${OPERATION_NAMES.join(", ")}.`;
    throw place.source.error(place.of(option), `there is no kind of row ${name.slice(0, 100)}`, hint);
  });
  return { operations: OPERATION_NAMES.filter((kind) => kinds.includes(kind) === includes) };
};

export const readRowKindExtractor: StageReader<"RowKindExtractor"> = ({ name, form }) => ({
  select: ["*", { name: name || "row_kind", expression: form === "full" ? "__operation__" : SHORT_KIND }],
  appendOnly: true,
});

export const readMetadata: StageReader<"Metadata"> = ({ fields }, place) => {
  const keys = [...METADATA.keys()];
  const added = [...filled(fields, "metadata_fields", place)].map(([key, name]) => {
    const expression = METADATA.get(key);
    if (expression) return { name, expression };
    const shown = key.slice(0, 100);
    const hint = didYouMean(shown, keys, `Use ${keys.join(", ")}.`);
    throw place.source.error(
      place.of("metadata_fields"),
      `the metadata ${shown} is not supported`,
      hint,
      "NOT_SUPPORTED",
    );
  });
  return { select: ["*", ...added] };
};
