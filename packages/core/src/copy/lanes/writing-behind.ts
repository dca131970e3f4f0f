import type { SinkTransaction } from "@tableferry/sdk";

/**
 * Lets the caller go on while its last write is under way, so that the source reads the next small table while the
 * target stores this one. A write's error comes from the call that follows it.
 */
export function writingBehind(transaction: SinkTransaction): SinkTransaction {
  const accepts = transaction.accepts?.bind(transaction);
  let writing: Promise<void> | undefined;
  return {
    accepts:
      accepts &&
      (async (schema) => {
        await writing;
        return accepts(schema);
      }),
    async write(batch) {
      await writing;
      writing = transaction.write(batch);
      writing.catch(() => {});
    },
    async commit(changes) {
      await writing;
      await transaction.commit(changes);
    },
    async abort() {
      await writing?.catch(() => {});
      await transaction.abort();
    },
  };
}
