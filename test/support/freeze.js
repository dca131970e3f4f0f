// Preloaded into the command. It stops the process at the moment named FREEZE_AT, until it is sent SIGCONT.
import { subscribe } from "node:diagnostics_channel";
import { writeSync } from "node:fs";

subscribe("tableferry:moment", (name) => {
  if (name !== process.env.FREEZE_AT) return;
  writeSync(2, `frozen at ${name}\n`);
  process.kill(process.pid, "SIGSTOP");
});
