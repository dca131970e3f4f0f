#!/usr/bin/env node
import { useCompileCache } from "../lib/compile-cache.js";
import { exitWith } from "../lib/exit.js";

useCompileCache();
const { main } = await import("../lib/main.js");
await exitWith(await main(process.argv.slice(2)));
