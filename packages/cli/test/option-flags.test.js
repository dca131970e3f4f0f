import { readdirSync, readFileSync } from "node:fs";
import { Command } from "commander";
import { expect, test } from "vitest";
import {
  addCopyFlags,
  addOutputFlags,
  addReadFlags,
  addVerifyFlags,
  addWorkerFlags,
  verifyFlag,
} from "../dist/flags.js";
import { OPTION_FLAGS } from "../dist/option-flags.js";

const ROOT = new URL("../../../", import.meta.url);

test("every option that a message spells is shown as a flag that the command has", () => {
  const folders = ["packages", "dialects"].flatMap((group) =>
    readdirSync(new URL(group, ROOT)).map((name) => new URL(`${group}/${name}/src/`, ROOT)),
  );
  const sources = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => readFileSync(new URL(name, folder), "utf8")),
  );
  const spelled = new Set(sources.join("").match(/(?<=spellOption\(")\w+/g));
  const commands = [
    addOutputFlags(addCopyFlags(new Command())).addOption(verifyFlag()),
    addReadFlags(new Command()),
    addVerifyFlags(new Command()),
    addWorkerFlags(new Command()),
  ];
  const flags = commands.flatMap(({ options }) => options.map(({ long }) => long));
  expect(spelled.size).toBeGreaterThan(10);
  expect([...spelled].filter((name) => !flags.includes(OPTION_FLAGS[name]))).toEqual([]);
});
