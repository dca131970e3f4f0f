import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import * as core from "@tableferry/core";
import duckdb from "@tableferry/duckdb";
import files from "@tableferry/files";
import kafka from "@tableferry/kafka";
import mssql from "@tableferry/mssql";
import mysql from "@tableferry/mysql";
import postgres from "@tableferry/postgres";
import sqlite from "@tableferry/sqlite";
import { expect, onTestFinished } from "vitest";

export const dialects = [postgres, mysql, mssql, sqlite, duckdb, files, kafka];
export const dialectOf = (engine) => ({ postgres, mssql, sqlite, duckdb })[engine] ?? mysql;

/** `options` are the target's, apart from `source` and `job`. */
const jobOf = (from, to, { source, job, ...target } = {}) => ({
  parallelism: 2,
  ...job,
  source: { url: from.url, ...source },
  target: { url: to.url, ...target },
});

export const copy = (from, to, options, more) => core.run(jobOf(from, to, options), { dialects, ...more });
export const plan = (from, to, options, more) => core.plan(jobOf(from, to, options), { dialects, ...more });
export const verify = (from, to, options, more) => core.verify(jobOf(from, to, options), { dialects, ...more });

/** The result of a copy in which tables may fail. */
export async function tryCopy(from, to, options) {
  let result;
  const onEvent = (event) => {
    if (event.type === "ended") result = event.result;
  };
  await copy(from, to, options, { onEvent }).catch((error) => result ?? Promise.reject(error));
  return result;
}

/** The error that the promise must reject with. */
export const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error("It should have failed.")),
    (error) => error,
  );

export async function readRows(from, source) {
  const rows = [];
  for await (const { input } of core.read({ source: { url: from.url, ...source } }, { dialects })) rows.push(input);
  return rows;
}

/** Gives a function that says how many worker threads the test has started since. */
export function countThreads() {
  let count = 0;
  const started = () => count++;
  process.on("worker", started);
  onTestFinished(() => process.off("worker", started));
  return () => count;
}

export const BIN = fileURLToPath(new URL("../../packages/cli/bin/tableferry.js", import.meta.url));

/** Starts the command. `ended` gives its exit code and output. */
export function startCommand(args, { env, cwd } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of Object.keys(output)) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return { child, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
}

export const command = (args, options) => startCommand(args, options).ended;

const CRASH = new URL("./crash.js", import.meta.url).href;

/** Starts the command, to be killed as `env` asks (see crash.js). `killedAt` is missing if it got to its end. */
export function startCrashing(args, env, cwd) {
  const { child, ended } = startCommand(args, { cwd, env: { ...env, NODE_OPTIONS: `--import ${CRASH}` } });
  return { child, ended: ended.then((end) => ({ ...end, killedAt: /killed at (\S+)/.exec(end.stderr)?.[1] })) };
}

export const crashing = (args, env) => startCrashing(args, env).ended;

/** Runs the command until it reaches the named moment for the `number`th time, and kills it there. */
export async function killAt(args, name, number) {
  const { killedAt, stderr } = await crashing(args, { CRASH_NAME: name, CRASH_NUMBER: number, CRASH_DELAY: "none" });
  expect(killedAt, stderr).toBe(name);
}

/** Runs a copy, and interrupts it once a table has had this many rows committed or on their way. */
export async function interrupt(from, to, options, rows) {
  const controller = new AbortController();
  const onEvent = (event) => event.type === "progress" && event.rows >= rows && controller.abort();
  const job = { parallelism: 1, ...options?.job };
  const error = await failure(copy(from, to, { ...options, job }, { signal: controller.signal, onEvent }));
  if (error.code !== "ABORTED") throw error;
}
