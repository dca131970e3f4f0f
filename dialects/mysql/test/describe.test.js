// A server can't be made to drop a table between two given queries, so the catalog's answers are scripted.
import { expect, onTestFinished, test, vi } from "vitest";
import { catalog } from "../dist/catalog.js";
import { describe } from "../dist/changes/describe.js";

const id = { database: "shop", name: "t" };
const columns = [{ name: "n", nativeType: "int", type: { kind: "integer", bits: 32, signed: true }, nullable: false }];
const whole = { id, columns, primaryKey: ["n"], options: { engine: "InnoDB" } };
const keyless = { ...whole, primaryKey: undefined };
const empty = { ...keyless, columns: [] };

/** The last answer is repeated. */
async function describeFrom(...answers) {
  const next = async () => [answers.length > 1 ? answers.shift() : answers[0]];
  const spy = vi.spyOn(catalog, "describeTables").mockImplementation(next);
  onTestFinished(() => spy.mockRestore());
  const [table] = await describe({ query: async () => [] }, [id]);
  return table;
}

test("a table that is dropped between the catalog's queries is described again", async () => {
  expect((await describeFrom(keyless, empty, empty, whole)).key).toEqual(["n"]);
});

test("a table that never settles is an error after which a following job tries again", async () => {
  await expect(describeFrom(empty)).rejects.toMatchObject({ code: "LOCK_TIMEOUT" });
});

test("a table whose columns the login can't see is left to the check of rights", async () => {
  const hidden = { ...empty, options: { engine: "InnoDB", hidesColumns: "true" } };
  expect((await describeFrom(hidden)).columns).toEqual([]);
});
