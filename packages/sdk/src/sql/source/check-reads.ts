import type { ReadRequest } from "../../contracts/read-request.js";
import { TableferryError } from "../../errors/error.js";
import type { SqlClient } from "../connection/client.js";
import { evaluateEach } from "../connection/evaluate-each.js";
import type { SqlSourceDefinition } from "../definition.js";
import { quoteName } from "../syntax/syntax.js";
import { Select } from "./select.js";

/** For each request, why the server would refuse it. Those that the catalog can't vouch for are tried, for no rows. */
export async function checkReads<Client extends SqlClient>(
  { syntax, catalog }: SqlSourceDefinition<Client>,
  client: Client,
  requests: readonly ReadRequest[],
): Promise<(TableferryError | undefined)[]> {
  const plain = requests.filter(
    ({ query, where, between, since, among }) => (query ?? where ?? between ?? since ?? among) === undefined,
  );
  const ids = plain.map(({ table }) => table);
  const readable = ids.length > 0 ? await catalog.readableColumns?.(client, ids) : undefined;
  const sure = new Set(plain.filter(({ columns }, at) => columns.every(({ name }) => readable?.[at]?.includes(name))));

  const unsure = requests.filter((request) => !sure.has(request));
  const probe = (request: ReadRequest) =>
    `(SELECT COUNT(*) FROM (${new Select(syntax, request).rows(["1 = 0"])}) ${quoteName(syntax, "probe")})`;
  const results = await evaluateEach(syntax, client, unsure.map(probe));
  const resultOf = new Map(unsure.map((request, at) => [request, results[at]]));
  return requests.map((request) => {
    const result = resultOf.get(request);
    return result instanceof TableferryError ? result : undefined;
  });
}
