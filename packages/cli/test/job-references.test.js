import { expect, test } from "vitest";
import { readJob } from "../dist/job-file/read-job-file.js";
import { SourceText } from "../dist/job-file/source-text.js";

const read = (text, variables = {}, name = "job.conf") =>
  readJob(new SourceText(name, text), variables, expect.unreachable);
const withQuery = (keys, query) => `${keys}\nsource { Jdbc { url = "sqlite:a.db", query = ${query} } }`;

test.each([
  ["env { job.name = night }", "${env.job.name}", {}, "night"],
  ["env { job { name = night } }", '"a ${env.job.name} b"', {}, "a night b"],
  ["env.job.name = ${DAY}", "${env.job.name}_1", { DAY: "${DAY}" }, "${DAY}_1"],
  ["env { job.name = a, job.name = b }", "${env.job.name:c}", {}, "b"],
  ["", "${source.Jdbc.url}", {}, "sqlite:a.db"],
  ["", "${env.job.name:none}", {}, "none"],
  ["env { job.name = ${env.job.name} }", "${env.job.name}", { "env.job.name": "given" }, "given"],
  ["env { parallelism = 1 }", "${env:prod}", {}, "prod"],
  ["a = ${b.c}, b { c = 1 }", "${a}", {}, "1"],
  ["day = ${day:monday}", "${day}", { day: "friday" }, "friday"],
  ["day = monday, day = ${?day}", "${day}", { day: "friday" }, "friday"],
  ["day = monday, day = ${?DAY}", "${day}", {}, "monday"],
  ["a = x, a = ${a}y", "${a}", {}, "xy"],
])("with %s, %s is resolved", (keys, query, variables, expected) => {
  expect(read(withQuery(keys, query), variables).printed[0].query).toBe(expected);
});

test("a reference may be a whole block or list, whose placeholders are left for the sink", () => {
  const { copies } = read(`
    names = [a, b]
    warehouse { url = "sqlite:b.db" }
    warehouse { table = "raw_\${table_name}" }
    source { Jdbc { url = "sqlite:a.db", table_list = \${names} } }
    sink { Jdbc = \${warehouse} }`);
  expect(copies).toMatchObject([
    { source: { tables: [{ path: "a" }, { path: "b" }] }, target: { url: "sqlite:b.db", into: "raw_${table_name}" } },
  ]);
});

test("YAML has references too", () => {
  const text = "env:\n  job.name: a\nsource:\n  - plugin_name: Jdbc\n    url: sqlite:${env.job.name}.db";
  expect(read(text, {}, "job.yaml").printed[0].url).toBe("sqlite:a.db");
});

const chain = (length, next) => Array.from({ length }, (_, at) => `k${at} = ${next(`\${k${at + 1}}`)}`).join("\n");

test.each([
  ["", "${env.job.name}", "the job has no key env.job.name"],
  ["env { job.name = ${a.b} }, a.b = ${env.job.name}", "x", "env.job.name refers to itself"],
  ["a = [1]", '"x${a}"', "a is a list, and can't be part of a text"],
  ["HOME = here", "${HOME}", "HOME is both a key of the job and a variable"],
  ["unused = 1", "x", "a job has no section unused"],
  ['source { Jdbc { url = "sqlite:b.db" } }', "${source.Jdbc.url}", "the job has source.Jdbc.url more than once"],
  [`${chain(40, (next) => next + next)}\nk40 = x`, "${k0}", "limit of"],
  [`${chain(5000, (next) => next)}\nk5000 = x`, "${k0}", "nests deeper than the limit"],
])("bad reference %$ is refused", (keys, query, message) => {
  expect(() => read(withQuery(keys, query), { HOME: "/home" })).toThrow(message);
});
