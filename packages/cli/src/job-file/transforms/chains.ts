// Follows plugin_input from a sink back through its transforms, and gives each source the stages on the way.
import type { SourceConfig, Stage } from "@tableferry/core";
import { didYouMean } from "@tableferry/sdk/internal";
import type { SinkBlock, SourceBlock, TransformBlock } from "../blocks.js";
import type { ParseContext } from "../read-options.js";
import { nestedAfter, nestedTypesOf } from "./nested-types.js";

type Block = SourceBlock | TransformBlock;

const MOST_TRANSFORMS = 200;
const MOST_CHAINS = 1000;

const isTransform = (block: Block): block is TransformBlock => "stages" in block;

export class Chains {
  readonly #inputs: Map<TransformBlock, Block[]>;
  /** What each block that a sink needs gives. It is undefined while that is being found. */
  readonly #outputs = new Map<Block, SourceBlock[] | undefined>();
  #count = 0;

  constructor(
    private readonly sources: SourceBlock[],
    private readonly transforms: TransformBlock[],
    private readonly context: ParseContext,
  ) {
    const extra = transforms[MOST_TRANSFORMS];
    if (extra)
      throw context.source.error(extra.at, `the job has more than ${MOST_TRANSFORMS} transforms`, "Divide the job.");
    this.#inputs = new Map(transforms.map((transform, at) => [transform, this.#feeding(transform, at)]));
    for (const [transform, inputs] of this.#inputs) this.#checkFrom(transform, inputs);
    for (const transform of transforms) this.#checkOutput(transform);
  }

  /** A sink that names no input takes the end of every chain. A source with no transform is one. */
  inputsOf({ input, at }: SinkBlock): SourceBlock[] {
    const taken = new Set([...this.#inputs.values()].flat());
    const ends = this.#blocks.filter((block) => !taken.has(block));
    // Only a circle has no end.
    const unnamed = ends.length > 0 ? ends : this.transforms;
    const blocks = input?.length ? this.#named(input, at, this.transforms.length) : unnamed;
    return blocks.flatMap((block) => this.#outputOf(block));
  }

  warnOfUnused(): void {
    for (const block of this.#blocks.filter((each) => !this.#outputs.has(each))) {
      const fate = isTransform(block) ? "transform, so it has no effect" : "source, so it isn't read";
      this.context.warn(block.at, `no sink takes this ${fate}.`);
    }
  }

  get #blocks(): Block[] {
    return [...this.sources, ...this.transforms];
  }

  /** A transform that names no input takes the one before it, and the first takes every source. */
  #feeding({ input, at }: TransformBlock, position: number): Block[] {
    if (input?.length) return this.#named(input, at, position);
    return position > 0 ? this.transforms.slice(position - 1, position) : this.sources;
  }

  /** A name means the last transform before this position that gives it, or else the sources, or else a later one. */
  #named(names: string[], at: number, position: number): Block[] {
    const found = names.flatMap((name): Block[] => {
      const hasName = ({ output }: Block) => output === name;
      const earlier = this.transforms.slice(0, position).filter(hasName).slice(-1);
      const later = this.transforms.slice(position + 1).filter(hasName);
      const blocks = [earlier, this.sources.filter(hasName), later.slice(0, 1)].find(({ length }) => length > 0);
      if (blocks) return blocks;
      const outputs = this.#blocks.flatMap(({ output }) => output ?? []);
      const what = this.transforms.length > 0 ? "source or transform" : "source";
      const hint = didYouMean(name.slice(0, 100), outputs, `Set it on a ${what}.`);
      throw this.context.source.error(at, `no ${what} has the plugin_output ${name}`, hint);
    });
    return this.#blocks.filter((block) => found.includes(block));
  }

  /** FROM chooses nothing, so one that seems to is probably a mistake. */
  #checkFrom({ from, at }: TransformBlock, inputs: Block[]): void {
    const isNamed = ({ output }: Block) => output?.toLowerCase() === from?.toLowerCase();
    if (from === undefined || from.toLowerCase() === "dual" || inputs.some(isNamed)) return;
    if (this.#blocks.some(isNamed)) {
      const hint = `Set plugin_input = ${from}, or correct the query.`;
      throw this.context.source.error(at, `this query is from ${from}, which isn't the transform's input`, hint);
    }
    const advice = "Write FROM dual, and choose tables with table_match_regex.";
    this.context.warn(at, `${from} isn't this transform's input, and the query runs on every table of that. ${advice}`);
  }

  /** A transform hides the earlier blocks with its output's name, so their rows must pass through it. */
  #checkOutput(transform: TransformBlock): void {
    const { output, at } = transform;
    if (output === undefined) return;
    const upstream = new Set(this.#inputs.get(transform));
    for (const block of upstream) {
      if (isTransform(block)) for (const input of this.#inputs.get(block) ?? []) upstream.add(input);
    }
    const earlier = this.#blocks.slice(0, this.#blocks.indexOf(transform));
    const hidden = earlier.find((block) => block.output === output && !upstream.has(block));
    if (!hidden) return;
    const { source } = this.context;
    const cause = `the block at ${source.place(hidden.at)} has the plugin_output ${output} too, and doesn't lead to this one`;
    throw source.error(at, cause, "Give each its own name. To take both, list the two names in plugin_input.");
  }

  #outputOf(block: Block): SourceBlock[] {
    const { source } = this.context;
    const known = this.#outputs.get(block);
    if (known) return known;
    if (this.#outputs.has(block))
      throw source.error(block.at, "this transform gets its own output as its input", "Correct a plugin_input.");
    this.#outputs.set(block, undefined);
    const output = isTransform(block) ? this.#transformed(block) : [block];
    this.#outputs.set(block, output);
    return output;
  }

  #transformed(transform: TransformBlock): SourceBlock[] {
    const inputs = this.#inputs.get(transform)?.flatMap((block) => this.#outputOf(block)) ?? [];
    this.#count += inputs.length;
    if (this.#count > MOST_CHAINS) {
      const cause = `the job has more than ${MOST_CHAINS} pairs of a transform and an input`;
      throw this.context.source.error(transform.at, cause, "List tables in one source.");
    }
    return inputs.map((input) => withStages(input, transform));
  }
}

function withStages(input: SourceBlock, transform: TransformBlock): SourceBlock {
  const { config, asRows, nested = new Map() } = input;
  const stages = transform.stages(nested);
  const extended = (source: SourceConfig) => ({ ...source, stages: [...(source.stages ?? []), ...stages] });
  // A table that no stage takes keeps its columns.
  const ways = stages.some(({ match }) => match === undefined) ? stages : [...stages, {}];
  return {
    ...input,
    config: extended(config),
    asRows: asRows && !stages.some(needsKinds) ? extended(asRows) : undefined,
    nested: nestedTypesOf(ways.flatMap((stage) => nestedAfter(nested, stage))),
  };
}

/** As plain rows, a list of changes would all be inserts. */
function needsKinds({ operations, select, filter }: Stage): boolean {
  return operations !== undefined || /__operation__/i.test(JSON.stringify([select, filter]));
}
