// The flags that choose and change rows, as options of a source.

/** Each rule is written as after its flag. Several are a list, or a block of `PATTERN = VALUE`. */
export const SHAPE = {
  filter: ["any", "filter"],
  set: ["any", "set"],
  rename: ["any", "rename"],
  mask: ["any", "mask"],
  maskAll: ["flag", "mask-all"],
} as const;

/** For a source that has SQL of its own. */
export const SUBSET = { subset: ["any", "subset"], link: ["any", "link"] } as const;

export const NO_MASK_KEY = { "mask-key": "Set the variable TABLEFERRY_MASK_KEY, so that no file holds the key." };

const NO_SQL = "A subset's condition is in a database's own SQL. Use filter.";
export const NO_SUBSET = { subset: NO_SQL, link: NO_SQL };

export const BAD_VALUES = { onBadValue: ["list", "on-bad-value"], maxRejects: ["whole", "max-rejects"] } as const;

/** In another block, a rule is an error and not a warning, since the rows would arrive unmasked. */
export const SOURCE_ONLY = Object.values({ ...SHAPE, ...SUBSET }).map(([, spelling]) => spelling);
