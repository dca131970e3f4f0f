// Reads the TLS options of libpq, and those that other drivers' URLs have in their place.

import type { ConnectionOptions } from "node:tls";
import { parameterChoice, parameterFile, TableferryError } from "@tableferry/sdk";
import type { Parameters } from "./libpq-defaults.js";

const MODES = ["disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"] as const;
const BINDINGS = ["disable", "prefer", "require"] as const;
type Mode = (typeof MODES)[number];

export interface Security {
  /** The TLS settings to try, in order; `false` is plain text. */
  tls: (ConnectionOptions | false)[];
  channelBinding: (typeof BINDINGS)[number];
  /** The same settings as the variables of PostgreSQL's own programs. */
  libpq: Record<string, string | undefined>;
}

/** `given` has only the URL's own parameters, and `parameters` has their defaults too. */
export function security(parameters: Parameters, given: Parameters, isSocket: boolean): Security {
  // There is no GSSAPI encryption here, so it can't be required.
  parameterChoice("gssencmode", parameters.gssencmode, ["disable", "prefer"]);
  const channelBinding = parameterChoice("channel_binding", parameters.channel_binding, BINDINGS) ?? "disable";
  const mode = isSocket ? "disable" : modeOf(parameters, given);
  const attempts = tlsAttempts(parameters, mode);
  const libpq = libpqVariables(parameters, mode);
  if (channelBinding !== "require") return { tls: attempts, channelBinding, libpq };
  const tls = attempts.filter((attempt) => attempt !== false);
  if (tls.length > 0) return { tls, channelBinding, libpq };
  throw new TableferryError("INVALID_URL", "channel_binding=require needs TLS, which this URL rules out", {
    hint: "Connect over TCP with sslmode=require, or leave channel_binding out.",
  });
}

function modeOf(parameters: Parameters, given: Parameters): Mode {
  const accept = parameterChoice("sslaccept", parameters.sslaccept, ["strict", "accept_invalid_certs"]);
  const factory = parameterChoice("sslfactory", parameters.sslfactory, ["org.postgresql.ssl.NonValidatingFactory"]);
  const switched = switchedMode("ssl", parameters.ssl) ?? switchedMode("tls", parameters.tls);
  const implied = switched ?? (parameters.sslrootcert === "system" ? "verify-full" : undefined);
  const mode = parameterChoice("sslmode", given.sslmode ?? implied ?? parameters.sslmode, MODES) ?? "prefer";
  if (accept === "strict" && given.sslmode !== "disable") return "verify-full";
  // These turn off the check that `ssl=true` implies, but not one that `sslmode` asks for.
  const trusting = accept === "accept_invalid_certs" || factory !== undefined;
  return trusting && switched && given.sslmode === undefined ? "no-verify" : mode;
}

/** The mode that `ssl` or `tls` asks for. Off only means that TLS isn't required. */
function switchedMode(name: string, value: string | undefined): Mode | undefined {
  const choice = parameterChoice(name, value === "" ? "true" : value, ["true", "1", "false", "0", ...MODES]);
  if (choice === "true" || choice === "1") return "verify-full";
  return choice === "false" || choice === "0" ? undefined : choice;
}

function certificatePaths({ sslaccept, sslkey, sslcert, sslrootcert }: Parameters) {
  // In Prisma's URLs, `sslcert` is the CA's certificate.
  const isPrisma = sslaccept !== undefined && sslkey === undefined;
  return isPrisma ? { root: sslcert ?? sslrootcert } : { root: sslrootcert, certificate: sslcert };
}

function libpqVariables(parameters: Parameters, mode: Mode): Security["libpq"] {
  const { root, certificate } = certificatePaths(parameters);
  return {
    PGSSLMODE: mode === "no-verify" ? "require" : mode,
    // Without a file, we trust the system's authorities, and libpq would trust none.
    PGSSLROOTCERT: mode === "no-verify" ? undefined : (root ?? (mode === "verify-full" ? "system" : undefined)),
    PGSSLCERT: certificate,
    PGSSLKEY: parameters.sslkey,
  };
}

function tlsAttempts(parameters: Parameters, mode: Mode): Security["tls"] {
  if (mode === "disable") return [false];
  const { root, certificate } = certificatePaths(parameters);
  // As in libpq, giving a CA file makes `require` verify the certificate.
  const checksRoot = mode === "require" && parameters.sslrootcert !== undefined;
  const tls: ConnectionOptions = {
    ca: root === "system" ? undefined : parameterFile("sslrootcert", root),
    cert: parameterFile("sslcert", certificate),
    key: parameterFile("sslkey", parameters.sslkey),
    passphrase: parameters.sslpassword,
    rejectUnauthorized: mode.startsWith("verify") || checksRoot,
    ...(mode === "verify-full" ? {} : { checkServerIdentity: () => undefined }),
  };
  if (mode === "allow") return [false, tls];
  return mode === "prefer" ? [tls, false] : [tls];
}
