import { userInfo } from "node:os";
import { type Endpoint, parameterChoice, parameterFile, parseServerUrl, serverLabel } from "@tableferry/sdk";
import type { SslOptions } from "mysql2";

const PARAMETERS = {
  used: `socket socketPath localSocket sslMode useSSL ssl requireSSL verifyServerCertificate trustServerCertificate
    ssl-ca serverSslCert ssl-cert ssl-key allowPublicKeyRetrieval connectTimeout`.split(/\s+/),
  ignored: `rewriteBatchedStatements serverTimezone connectionTimeZone useUnicode characterEncoding characterSetResults
    charset autoReconnect failOverReadOnly maxReconnects useCursorFetch defaultFetchSize
    useServerPrepStmts cachePrepStmts prepStmtCacheSize prepStmtCacheSqlLimit zeroDateTimeBehavior tinyInt1isBit
    yearIsDateType allowMultiQueries allowLoadLocalInfile useLegacyDatetimeCode useJDBCCompliantTimezoneShift
    socketTimeout tcpKeepAlive useCompression nullCatalogMeansCurrent useInformationSchema parseTime`.split(/\s+/),
};

export interface Address {
  label: string;
  host: string;
  port: number;
  socketPath?: string;
  user: string;
  password?: string;
  database?: string;
  connectTimeout: number;
  allowPublicKeyRetrieval: boolean;
  /** The TLS settings to try, in order; `undefined` is plain text. */
  tls: (SslOptions | undefined)[];
}

export function parseUrl(endpoint: Endpoint, warn: (message: string) => void): Address {
  const { parameters, ...url } = parseServerUrl(endpoint, PARAMETERS, warn);
  const host = url.host ?? "localhost";
  const socketPath =
    parameters.socket ?? parameters.socketPath ?? parameters.localSocket ?? (host.startsWith("/") ? host : undefined);
  const place = { ...url, host, port: url.port ?? 3306, user: url.user ?? userInfo().username };
  const seconds = endpoint.connectTimeoutSeconds;
  return {
    ...place,
    socketPath,
    label: serverLabel("mysql", socketPath ? { ...place, host: socketPath, port: undefined } : place),
    connectTimeout: seconds === undefined ? Number(parameters.connectTimeout) || 30_000 : 1000 * seconds,
    allowPublicKeyRetrieval: socketPath !== undefined || parameters.allowPublicKeyRetrieval?.toLowerCase() === "true",
    tls: tlsAttempts(parameters, socketPath !== undefined),
  };
}

/** MySQL's names for the modes, then MariaDB's. */
const MODES = {
  DISABLED: "DISABLED",
  PREFERRED: "PREFERRED",
  REQUIRED: "REQUIRED",
  VERIFY_CA: "VERIFY_CA",
  VERIFY_IDENTITY: "VERIFY_IDENTITY",
  disable: "DISABLED",
  trust: "REQUIRED",
  "verify-full": "VERIFY_IDENTITY",
} as const;

function tlsAttempts(parameters: Record<string, string | undefined>, local: boolean): Address["tls"] {
  const flag = (name: string) => parameterChoice(name, parameters[name], ["true", "false"]);
  const ca = parameterFile("ssl-ca", parameters["ssl-ca"] ?? parameters.serverSslCert);
  const impliedMode = () => {
    const use = flag("requireSSL") === "true" ? "true" : (flag("useSSL") ?? flag("ssl"));
    if (use === "false") return "DISABLED";
    if (flag("trustServerCertificate") === "true") return "REQUIRED";
    if (ca || flag("verifyServerCertificate") === "true" || flag("trustServerCertificate")) return "VERIFY_CA";
    if (use || parameters["ssl-cert"]) return "REQUIRED";
    return local ? "DISABLED" : "PREFERRED";
  };
  const named = parameterChoice("sslMode", parameters.sslMode, Object.keys(MODES) as (keyof typeof MODES)[]);
  const mode = named ? MODES[named] : impliedMode();
  if (mode === "DISABLED") return [undefined];
  const tls: SslOptions = {
    ca,
    cert: parameterFile("ssl-cert", parameters["ssl-cert"]),
    key: parameterFile("ssl-key", parameters["ssl-key"]),
    rejectUnauthorized: mode.startsWith("VERIFY"),
    verifyIdentity: mode === "VERIFY_IDENTITY",
  };
  return mode === "PREFERRED" ? [tls, undefined] : [tls];
}
