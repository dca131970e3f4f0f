import { expect, test } from "vitest";
import { DEFINITIONS } from "../dist/functions/index.js";
import { parseExpression } from "../dist/index.js";
import { OPERATIONS } from "../dist/operations.js";
import { batchOf, column, refusalOf, valuesOf } from "./rows.js";

const DOCUMENT = `{"order": {"id": 12345678901234567890.10, "paid": true, "note": "a\\"\\u00e9", "gone": null, "on": "2025-03-09",
  "clock": "08:15:30.125", "a b": 1, "a b": 2, "tags": ["x", null, "z"], "lines": [{"qty": 1}, {"qty": 2, "more": {"qty": 3}}]}}`;
const batch = batchOf(
  [
    column("name", { kind: "text" }),
    column("nothing", { kind: "text" }),
    column("n", { kind: "decimal", precision: 6, scale: 3 }),
    column("created", { kind: "timestamp", precision: 6 }),
    column("day", { kind: "date", precision: 0 }),
    column("doc", { kind: "text" }),
    column("list", { kind: "array", element: { kind: "integer", bits: 32, signed: true } }),
  ],
  [["Mía 😀 Lund", null, "-12.345", "2024-01-31 15:04:05.678901", "2021-01-03", DOCUMENT, "[0:1]=[7,8]"]],
);

const CASES = [
  ["NULL AND FALSE OR NULL", null],
  ["concat(NULL OR TRUE, 1 IN (2, NULL), 1 NOT IN (2, 3), 5 BETWEEN NULL AND 4)", "truetruefalse"],
  ["concat(nothing IS DISTINCT FROM NULL, NULL IS TRUE, NULL IS NOT FALSE)", "falsefalsetrue"],
  ["concat(coalesce(nothing, 'b', 'c'), ifnull(nothing, 'd'), nullif('e', 'e'), if(n < 0, 'f', 'g'))", "bdf"],
  ["concat(greatest(1, NULL, 2.5), least('b', 'a'), try(1 / 0))", "2.5a"],
  ["CASE WHEN n != 3 AND to_char(TRUE) = 'true' AND name NOT IN ('x') THEN 1 ELSE 0 END", "1"],

  ["concat_ws(' ', ascii('Hi'), ascii(''), char(65), chr(128512))", "72 0 A 😀"],
  ["concat_ws(' ', length(name), char_length(name), octet_length(name), bit_length(x'0102'))", "10 10 14 16"],
  ["concat(nothing, nothing)", ""],
  ["name || nothing", null],
  ["concat_ws(nothing, 'a', NULL, 1)", "a1"],
  ["concat_ws(' ', rawtohex('Aé'), rawtohex(x'0aff'), hextoraw('004100E9'))", "004100e9 0aff Aé"],
  ["concat_ws('/', insert(name, 5, 1, '+'), insert('ab', 2, 0, '-'), insert('ab', 9, 1, '-'))", "Mía + Lund/a-b/ab"],
  [
    "concat_ws('/', lower(name), lcase('É'), upper('ß'), ucase('í'), initcap('éA o-b2c'))",
    "mía 😀 lund/é/SS/Í/Éa O-B2c",
  ],
  ["concat_ws('/', left(name, 5), right(name, 6), left(name, -1), right('ab', 9))", "Mía 😀/😀 Lund//ab"],
  ["concat_ws(' ', locate('L', name), locate(' ', name, 5), locate(' ', name, -1), locate('l', name))", "7 6 6 0"],
  ["concat_ws(' ', instr(name, 'a'), instr('abab', 'a', 2), position('u', name), position('u' IN name))", "3 3 8 8"],
  ["concat_ws('/', lpad(42, 5, '*'), rpad('a', 4, '😀-'), lpad('abc', 2), rpad('a', 2))", "***42/a😀-😀/ab/a "],
  [
    "concat_ws('/', ltrim(' a '), rtrim(' a '), trim(' a '), trim('😀-a-😀', '-😀'), rtrim('a😁', '😀'))",
    "a / a/a/a/a😁",
  ],
  ["concat_ws('/', repeat('ab ', 2), repeat('a', -1), space(2), reverse('a😀'))", "ab ab //  /😀a"],
  ["concat_ws('/', replace(name, ' '), replace('a.b', '.', '$&'), replace('a', '', 'x'))", "Mía😀Lund/a$&b/a"],
  [
    "concat_ws(' ', soundex('Rupert'), soundex('Ashcraft'), soundex('Tymczak'), soundex('Pfister'))",
    "R163 A261 T522 P236",
  ],
  [
    "concat_ws('/', substring('[Sun]', 2), substr('rain', 3, 2), substr(name, -6, 1), substr('ab', 0, 1))",
    "Sun]/in/😀/a",
  ],
  ["concat_ws('/', translate('Some words', 'eo', 'EO'), translate('a-b', 'a-', 'x'))", "SOmE wOrds/xb"],
  ["concat_ws('/', split_part(name, ' ', 3), split_part(name, ' ', -3), split_part(name, ' ', 4))", "Lund/Mía/"],
  ["starts_with(name, 'Mí') AND ends_with(name, 'nd')", "1"],

  ["name LIKE 'M%a _ L%' AND name ILIKE 'MÍA%' AND '5%' LIKE '_!%' ESCAPE '!' AND name NOT LIKE '%a'", "1"],
  ["concat('ΟΔΟΣ' ILIKE '%Σ', 'οδος' ILIKE 'ΟΔΟΣ%', 'ΟΣΟ' ILIKE 'ΟΣ%', 'İz' ILIKE '_Z')", "truetruetruetrue"],
  ["concat_ws(' ', locate('', 'abc', 9), locate('', 'abc', 5), locate('', 'abc', 4))", "0 0 4"],
  ["regexp_replace(concat('a', chr(10), chr(11), chr(13), chr(133), chr(8233), chr(9)), '\\v', '-')", "a-----\t"],
  ["regexp_replace(concat('a', chr(10), 'U?\\v'), '[(?U\\v]|\\\\v', '-')", "a----"],
  [String.raw`json_text('{"é\n\t": {"a''\\n": 1}}', '$."\u00e9\n\t"[''a\''\\n'']')`, "1"],
  ["concat_ws(' ', datediff(DATE '2021-04-15', DATE '2022-01-23', 'YEAR'), week(DATE '2021-04-08'))", "1 14"],
  ["regexp_replace('far    apart', ' +', ' ')", "far apart"],
  ["regexp_replace('so WWwide', 'w+', 'W', 'i')", "so Wide"],
  ["regexp_replace(name, '(\\S+) .* (?<last>\\w+)', '${last}, $10 \\$')", "Lund, Mía0 $"],
  ["regexp_replace('a😀', 'x*', '-')", "-a-😀-"],
  ["regexp_replace('555-1234', '(?<=-\\d{2})\\d', '*')", "555-12*4"],
  ["regexp_replace_first(name, ' ', '_')", "Mía_😀 Lund"],
  ["regexp_replace(name, nothing, '')", null],
  [
    "concat(regexp_like('ab', '^[A-Z ]*$', 'i'), regexp_like('ab', 'A', 'ic'), regexp_like(name, '\\u00ed'))",
    "truefalsetrue",
  ],
  [
    "concat(regexp_like('a\nb', 'a.b'), regexp_like('a\nb', 'a.b', 'n'), regexp_like('a\nb', '^b', 'm'))",
    "falsetruetrue",
  ],
  ["regexp_substr('1999-07-21', '\\d{4}')", "1999"],
  ["regexp_substr('1999-07-21', '(\\d{4})-(\\d{2})-(\\d{2})', 1, 1, NULL, 2)", "07"],
  [
    "concat_ws('/', regexp_substr(name, '\\S+', 6), regexp_substr(name, '\\S+', 1, 2), regexp_substr(name, 'x'))",
    "Lund/😀",
  ],
  ["concat_ws('/', regexp_split_part(name, ' ', 1, 2), regexp_split_part(name, ' ', 2, 2))", "Mía/😀 Lund"],
  [
    "concat_ws('/', regexp_split_part('a,', ',', 2, 3), regexp_split_part('a,', ',', 3, 3), regexp_split_part('ab', '', 1))",
    "/a",
  ],

  [
    "concat_ws(' ', abs(n), - n, sign(n), sign('NaN'::double), mod(-7, 4), n % 5, 7 / -2)",
    "12.345 12.345 -1 0 -3 -2.345 -3",
  ],
  [
    "concat_ws(' ', ceil(n), ceiling(1.2), floor(n), round(n, 2), trunc(n, 2), truncate(n))",
    "-12 2 -13 -12.35 -12.34 -12",
  ],
  ["concat_ws(' ', round(1250, -2), round(2.675e0, 2), round(-2.5e0), floor(-0.5e0))", "1300 2.68 -3 -1"],
  [
    "concat_ws(' ', sqrt(9), power(2, 10), pow(4, 0.5), exp(0), ln(1), log(2, 8), log10(1000), round(log(3, 9), 9))",
    "3 1024 2 1 0 3 3 2",
  ],
  [
    "concat_ws(' ', radians(180) = pi(), degrees(pi()), round(sin(pi() / 6), 9), cos(0), round(tan(1), 3), round(cot(1), 3))",
    "true 180 0.5 1 1.557 0.642",
  ],
  ["concat_ws(' ', degrees(asin(1)), degrees(acos(-1)), degrees(atan(1)), degrees(atan2(1, 0)))", "90 180 45 90"],
  ["concat_ws(' ', round(sinh(1), 3), round(cosh(1), 3), round(tanh(1), 3))", "1.175 1.543 0.762"],
  ["ln(0)", "!calls ln with a number for which it has no result"],
  ["sqrt(n)", "!calls sqrt with a number for which it has no result"],
  ["exp(1000)", "!overflows a float"],
  ["rand() BETWEEN 0 AND 1 AND random() < 1", "1"],

  ["current_date() = CAST(current_timestamp AS date) AND current_time = CAST(now() AS time)", "1"],
  ["localtimestamp = utc_timestamp() AND localtime = current_time()", "1"],
  ["dateadd(created, 1, 'MONTH')", "2024-02-29 15:04:05.678901"],
  [
    "concat_ws('/', dateadd(day, -3), timestampadd(day, 25, 'HOUR'), dateadd(TIME '23:30', 1, 'hour'))",
    "2020-12-31/2021-01-04 01:00:00/00:30:00",
  ],
  ["add_seconds(add_months(day, 1), 1)", "2021-02-03 00:00:01"],
  [
    "concat_ws(' ', datediff(day, created, 'MONTH'), datediff(day, created), datediff(created, day, 'YEAR'), days_between(day, '2021-01-01'))",
    "36 1123 -3 -2",
  ],
  ["concat_ws(' ', datediff(TIME '09:59', TIME '10:00', 'HOUR'), datediff(day, day + 1, 'WEEK'))", "1 1"],
  [
    "concat_ws('/', date_trunc(created, 'DAY'), date_trunc('minute', created), date_trunc(day, 'week'))",
    "2024-01-31 00:00:00/2024-01-31 15:04:00/2020-12-28",
  ],
  [
    "concat_ws(' ', dayname(day), monthname(day), day_of_month(day), day_of_week(day), day_of_year(created), week(day))",
    "Sunday January 3 7 31 53",
  ],
  [
    "concat_ws(' ', year(created), quarter(created), month(created), day(created), hour(created), minute(created), second(created))",
    "2024 1 1 31 15 4 5",
  ],
  [
    "concat_ws(' ', extract(SECOND FROM created), extract(millisecond FROM created), extract(epoch FROM created), unix_timestamp(created))",
    "5 678 1706713445.678901 1706713445",
  ],
  ["to_char(created, 'yyyy-MM-dd HH:mm:ss')", "2024-01-31 15:04:05"],
  ["formatdatetime(created, 'EEE d MMMM yy ''at'' h:mm a .SSS Q D XXX')", "Wed 31 January 24 at 3:04 PM .678 1 31 Z"],
  ["parsedatetime('2019-11-30 07:08:09', 'yyyy-MM-dd HH:mm:ss')", "2019-11-30 07:08:09"],
  ["concat_ws('/', to_date('20190203', 'yyyyMMdd'), to_date('12:05 AM', 'hh:mm a'))", "2019-02-03/00:05:00"],
  ["to_date('3 Feb 2019 00:30 +01:00', 'd MMM yyyy HH:mm XXX')", "2019-02-02 23:30:00"],
  [
    "concat(is_date('2019-11-30 07:08:09', 'yyyy-MM-dd HH:mm:ss'), is_date('2019-02-30', 'yyyy-MM-dd'), is_date('2019x', 'yyyy'))",
    "truefalsefalse",
  ],
  ["from_unixtime(1700000000, 'yyyy-MM-dd HH:mm:ss')", "2023-11-14 22:13:20"],
  ["from_unixtime(1700000000, 'yyyy-MM-dd HH:mm:ss', 'UTC+6')", "2023-11-15 04:13:20"],
  ["from_unixtime(1700000000, 'HH:mmxxx', 'Asia/Kolkata')", "03:43+05:30"],
  ["concat_ws('/', to_timestamp(-0.5), to_timestamp(1e0))", "1969-12-31 23:59:59.5/1970-01-01 00:00:01"],
  ["convert_tz(created, 'America/New_York', 'UTC')", "2024-01-31 20:04:05.678901"],

  [
    "concat_ws(' ', CAST(n AS STRING), CAST('7' AS LONG), CAST('-8' AS BYTE), CAST('0.1' AS FLOAT), CAST(n AS DECIMAL(4, 2)))",
    "-12.345 7 -8 0.1 -12.35",
  ],
  [
    "concat_ws('/', CAST(20240229 AS DATE), CAST(93005 AS TIME), CAST(1500 AS TIMESTAMP))",
    "2024-02-29/09:30:05/1970-01-01 00:00:01.5",
  ],
  ["CAST('é' AS BYTES)", "c3a9"],

  ["json_text(doc, '$.order.id')", "12345678901234567890.10"],
  [
    "concat_ws('/', json_text(doc, '$.order.note'), json_text(doc, '$.order.gone'), json_text(doc, '$.no.such'))",
    'a"é',
  ],
  [
    "concat_ws('/', json_text(doc, '$.order.paid')::boolean, json_text(doc, '$.order.on')::date, json_text(doc, '$.order.clock')::time)",
    "true/2025-03-09/08:15:30.125",
  ],
  ["json_text(doc, '$.order.lines[-1]')", '{"qty":2,"more":{"qty":3}}'],
  ["concat(json_text(doc, '$[''order''][\"a b\"]'), json_text(list, '$[1]'))", "28"],
  [
    "concat(json_query(doc, '$.order.lines[*].qty'), json_extract(doc, '$..qty'), json_query(doc, '$.order.tags[1:]'))",
    '[1,2][1,2,3][null,"z"]',
  ],
  ["json_text(doc, 'strict $.no')", "!finds nothing at a strict JSON path"],
  ["concat(json_value(doc, '$.order.id'), json_value(doc, '$.order.tags[0]'))", "x"],
  ["CAST(json_query(doc, '$.order.tags') AS text[])", '["x",null,"z"]'],
  [
    "concat(CAST('[1, \"2\"]' AS int[]), CAST('[1.25]' AS decimal(2, 1)[]), CAST('[false]' AS boolean[]))",
    '[1,2]["1.3"][false]',
  ],
  [
    "concat_ws(' ', json_exists(doc, '$.order.gone'), json_typeof(doc), json_array_length(doc, '$.order.tags'), json_valid(name))",
    "true object 3 false",
  ],

  ["length(replace(uuid(), '-', '')) = 32 AND gen_random_uuid() <> uuid()", "1"],
  ["uuid_v5('6ba7b810-9dad-11d1-80b4-00c04fd430c8', 'www.example.com')", "2ed6657d-e927-568b-95e1-2665a8aea6a2"],
  [
    "concat_ws(' ', left(md5('abc'), 8), left(sha1('abc'), 8), left(sha256(x'616263'), 8), left(sha512('abc'), 8), crc32('abc'))",
    "90015098 a9993e36 ba7816bf ddaf35a1 891568578",
  ],
  ["encode(decode('00FF', 'hex'), 'base64')", "AP8="],
];

test.each(CASES)("%s gives %j", (sql, value) => {
  expect(valuesOf(sql, batch)).toEqual([value]);
});

const NAMES = Object.values(DEFINITIONS).flatMap((definitions) => definitions.flatMap(({ names }) => names));

test("each function has a case", () => {
  const words = new Set(CASES.flatMap(([sql]) => sql.toLowerCase().match(/\w+/g)));
  expect(NAMES.filter((name) => /^\w+$/.test(name) && !words.has(name))).toEqual(["negate", "negate"]);
});

test("whatever can be translated can be evaluated, but not the other way round", () => {
  const isCast = (name) => name.startsWith("to_");
  expect(Object.keys(OPERATIONS).filter((name) => !isCast(name) && !NAMES.includes(name))).toEqual([]);
  for (const sql of ["lpad(name, 3)", "substring(name, -1)", "created - day", "json_text(doc, '$.a')"])
    expect(
      refusalOf(() => parseExpression(sql, { columns: batch.schema.columns })),
      sql,
    ).toBeDefined();
});

test.each(["(?U)\\w+", "(?iU:a+)"])("the flag U in %s is refused", (pattern) => {
  expect(() => valuesOf(`regexp_like(name, '${pattern}')`, batch)).toThrow("a pattern can't have the flag U");
});
