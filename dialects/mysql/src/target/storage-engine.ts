import type { TableSchema } from "@tableferry/sdk";

/** Whether a rollback undoes writes to the table. */
export const isTransactional = ({ options }: TableSchema) => /^(innodb|rocksdb|ndb)/i.test(options?.engine ?? "");
