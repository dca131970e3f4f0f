import { expect, test } from "vitest";
import { parseSelect } from "../dist/internal.js";
import { refusalOf } from "./rows.js";

test("a query becomes expressions with their names", () => {
  expect(parseSelect("select id, concat(name, '_') as name, age+1 age from people where id>0;")).toEqual({
    items: [
      { sql: "id", name: "id" },
      { sql: "concat(name, '_')", name: "name" },
      { sql: "age+1", name: "age" },
    ],
    from: "people",
    where: "id>0",
  });
  expect(parseSelect("SELECT * FROM `my table`")).toEqual({ items: [{ all: true }], from: "my table" });
});

test("the table's name and its alias are taken off the columns", () => {
  const sql = "SELECT p.*, P.id, people.`a b`, p.end, upper(p.name) `N`, 'p.x' AS x FROM people AS p WHERE p.id > 1.5";
  expect(parseSelect(sql)).toEqual({
    items: [
      { all: true },
      { sql: "id", name: "id" },
      { sql: "`a b`", name: "a b" },
      { sql: '"end"', name: "end" },
      { sql: "upper(name)", name: "N" },
      { sql: "'p.x'", name: "x" },
    ],
    from: "people",
    where: "id > 1.5",
  });
});

test.each([
  ["age+1", "age + 1"],
  ["-age*-2", "-age * -2"],
  ["concat( t.name,'_' )", "concat(t.name, '_')"],
  ["cast(age as int)", "CAST(age AS int)"],
  ["case when a in(1,2) then 1 end", "CASE WHEN a IN (1, 2) THEN 1 END"],
  ["a is distinct from b", "a IS DISTINCT FROM b"],
  ["extract(year from at)", "EXTRACT(year FROM at)"],
])("without an alias, %s is named %s", (item, name) => {
  expect(parseSelect(`select ${item} from t`).items).toEqual([{ sql: item.replace("t.name", "name"), name }]);
});

test.each([
  ["select a from t left join u on t.id = u.id", "can't have JOIN, at character 22"],
  ["select a from t, u", "can't have a JOIN"],
  ["select a from t where a > 0 group by a", "can't have GROUP BY"],
  ["select a from t order by a", "can't have ORDER BY"],
  ["select a from t limit 5", "can't have LIMIT"],
  ["select a from t LATERAL VIEW explode(b) as c", "can't have LATERAL VIEW"],
  ["select distinct a from t", "can't have DISTINCT"],
  ["select a from t union select a from u", "can't have UNION"],
  ["select a from (select a from t)", "can't have a subquery"],
  ["select count(*) from t", "count isn't supported"],
  ["select address.city from t", "a column has no fields"],
  ["select a from s.t", "can't have a schema"],
  ["select uper(a) from t", "uper isn't known"],
  ["select a, from t", "a value is expected, at character 10"],
  ["select a from t where", "a value is expected, at the end"],
  ["select a", "FROM is expected"],
  ["delete from t", "SELECT is expected"],
])("%s is refused", (sql, message) => {
  expect(refusalOf(() => parseSelect(sql))?.message).toContain(message);
});
