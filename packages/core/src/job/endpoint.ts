import type { Endpoint } from "@tableferry/sdk";
import type { Connection } from "./job.js";

/** The connection settings alone, as plain data that can be sent to another thread. A password function is left out. */
export function endpointOf(config: Connection): Endpoint {
  const { url, user, fallbackPassword, properties, connectTimeoutSeconds, silenceSeconds } = config;
  const password = typeof config.password === "function" ? undefined : config.password;
  return { url, user, password, fallbackPassword, properties, connectTimeoutSeconds, silenceSeconds };
}

/** Blanks the password of any URL in the text. */
export function hidePasswords(text: string): string {
  return text.replace(/(:\/\/[^\s:/@]*:)\S*@/g, "$1***@").replace(/\b(password|pwd)=[^\s&;']+/gi, "$1=***");
}
