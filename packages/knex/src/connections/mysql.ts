import { notSupported } from "../errors.js";
import { parseConnectionString, type Settings } from "../settings.js";
import { type KnexConnection, refuseSettings, serverConnection } from "./connection.js";
import { allowOnly, pemOf } from "./tls.js";

const SSL = "connection.ssl";

interface Defaults {
  /** Whether the driver compares a certificate with the host's name without being asked to. */
  checksHostName: boolean;
}

export function mysqlConnection(given: Settings, defaults: Defaults): KnexConnection {
  const settings = withUri(given);
  refuseSettings(settings, ["stream", "authPlugins", "authSwitchHandler", "passwordSha1"]);
  return serverConnection("mysql", settings, {
    host: settings.host,
    user: settings.user,
    timeoutMilliseconds: settings.connectTimeout,
    properties: {
      ...tlsProperties(settings.ssl, defaults),
      socket: settings.socketPath || undefined,
      allowPublicKeyRetrieval: settings.allowPublicKeyRetrieval?.toString(),
      enableCleartextPlugin: settings.enableCleartextPlugin?.toString(),
    },
  });
}

/** In mysql2, the other settings win over `uri`. */
export function withUri(settings: Settings): Settings {
  if (!settings.uri) return settings;
  const own = Object.entries(settings).filter(([, value]) => value);
  return { ...parseConnectionString(settings.uri), ...Object.fromEntries(own) };
}

function tlsProperties(given: Settings | string | boolean | null | undefined, { checksHostName }: Defaults) {
  if (given === undefined || given === null) return {};
  if (!given) return { sslMode: "DISABLED" };
  if (typeof given === "string") {
    const hint = "Give the authority's certificates as ssl: { ca }.";
    throw notSupported(`Tableferry doesn't have the driver's TLS profile "${given}"`, hint);
  }
  const ssl: Settings = given === true ? {} : given;
  allowOnly(ssl, ["ca", "cert", "key", "rejectUnauthorized", "verifyIdentity", "require"], SSL);
  const verified = ssl.verifyIdentity || checksHostName ? "VERIFY_IDENTITY" : "VERIFY_CA";
  return {
    sslMode: ssl.rejectUnauthorized === false ? "REQUIRED" : verified,
    "ssl-ca": pemOf(ssl, "ca", SSL),
    "ssl-cert": pemOf(ssl, "cert", SSL),
    "ssl-key": pemOf(ssl, "key", SSL),
  };
}
