#!/usr/bin/env node
import { useCompileCache } from "../dist/compile-cache.js";
import { exitWith } from "../dist/exit.js";

useCompileCache();
const { main } = await import("../dist/main.js");
await exitWith(await main(process.argv.slice(2)));
