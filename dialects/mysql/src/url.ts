import { userInfo } from "node:os";
import { type Endpoint, parameterChoice, parameterFile, parseServerUrl, serverLabel } from "@tableferry/sdk";
import type { SslOptions } from "mysql2";

const PARAMETERS = {
  used: `socket socketPath localSocket sslMode useSSL ssl requireSSL verifyServerCertificate trustServerCertificate
    ssl-ca serverSslCert ssl-cert ssl-key sslaccept tls allowPublicKeyRetrieval enableCleartextPlugin
    connectTimeout`.split(/\s+/),
  ignored: `rewriteBatchedStatements serverTimezone connectionTimeZone useUnicode characterEncoding characterSetResults
    charset autoReconnect failOverReadOnly maxReconnects useCursorFetch defaultFetchSize
    useServerPrepStmts cachePrepStmts prepStmtCacheSize prepStmtCacheSqlLimit zeroDateTimeBehavior tinyInt1isBit
    yearIsDateType allowMultiQueries allowLoadLocalInfile useLegacyDatetimeCode useJDBCCompliantTimezoneShift
    socketTimeout tcpKeepAlive useCompression nullCatalogMeansCurrent useInformationSchema parseTime
    interpolateParams connection_limit pool_timeout`.split(/\s+/),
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
  /** Whether the server may ask for the password as it is. Undefined leaves that to a verified certificate. */
  enableCleartextPlugin?: boolean;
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
  const cleartext = parameterChoice("enableCleartextPlugin", parameters.enableCleartextPlugin, ["true", "false"]);
  return {
    ...place,
    socketPath,
    label: serverLabel("mysql", socketPath ? { ...place, host: socketPath, port: undefined } : place),
    connectTimeout: seconds === undefined ? Number(parameters.connectTimeout) || 30_000 : 1000 * seconds,
    allowPublicKeyRetrieval: socketPath !== undefined || parameters.allowPublicKeyRetrieval?.toLowerCase() === "true",
    enableCleartextPlugin: cleartext === undefined ? undefined : cleartext === "true",
    tls: tlsAttempts(parameters, socketPath !== undefined),
  };
}

/** MySQL's names for the modes, then MariaDB's and PostgreSQL's. */
const MODES = {
  DISABLED: "DISABLED",
  PREFERRED: "PREFERRED",
  REQUIRED: "REQUIRED",
  VERIFY_CA: "VERIFY_CA",
  VERIFY_IDENTITY: "VERIFY_IDENTITY",
  disable: "DISABLED",
  trust: "REQUIRED",
  prefer: "PREFERRED",
  require: "REQUIRED",
  "verify-full": "VERIFY_IDENTITY",
} as const;

type Mode = (typeof MODES)[keyof typeof MODES];

/** Prisma's `sslaccept`. */
const ACCEPT_MODES: Record<string, Mode> = { strict: "VERIFY_IDENTITY", accept_invalid_certs: "REQUIRED" };
/** The Go driver's `tls`. */
const TLS_MODES: Record<string, Mode> = {
  true: "VERIFY_IDENTITY",
  false: "DISABLED",
  "skip-verify": "REQUIRED",
  preferred: "PREFERRED",
};
/** The values of `ssl` that ask for TLS, as `true` does. */
const SSL_ON = ["true", "require", "required"];

function tlsAttempts(parameters: Record<string, string | undefined>, local: boolean): Address["tls"] {
  const flag = (name: string) => parameterChoice(name, parameters[name], ["true", "false"]);
  const modeOf = (name: string, modes: Record<string, Mode>) =>
    modes[parameterChoice(name, parameters[name], Object.keys(modes)) ?? ""];
  const sslFlag = () => {
    const value = parameterChoice("ssl", parameters.ssl, [...SSL_ON, "false"]);
    return value && String(SSL_ON.includes(value));
  };
  // Prisma, whose URLs have `sslaccept`, names the CA's file `sslcert`. A client's certificate would come with a key.
  const certIsCa = parameters.sslaccept !== undefined && parameters["ssl-key"] === undefined;
  const caPath = parameters["ssl-ca"] ?? parameters.serverSslCert ?? (certIsCa ? parameters["ssl-cert"] : undefined);
  const ca = parameterFile("ssl-ca", caPath);
  const impliedMode = () => {
    const use = flag("requireSSL") === "true" ? "true" : (flag("useSSL") ?? sslFlag());
    if (use === "false") return "DISABLED";
    if (flag("trustServerCertificate") === "true") return "REQUIRED";
    if (ca || flag("verifyServerCertificate") === "true" || flag("trustServerCertificate")) return "VERIFY_CA";
    if (use || parameters["ssl-cert"]) return "REQUIRED";
    return local ? "DISABLED" : "PREFERRED";
  };
  const mode =
    modeOf("sslMode", MODES) ?? modeOf("sslaccept", ACCEPT_MODES) ?? modeOf("tls", TLS_MODES) ?? impliedMode();
  if (mode === "DISABLED") return [undefined];
  const tls: SslOptions = {
    ca,
    cert: certIsCa ? undefined : parameterFile("ssl-cert", parameters["ssl-cert"]),
    key: parameterFile("ssl-key", parameters["ssl-key"]),
    rejectUnauthorized: mode.startsWith("VERIFY"),
    verifyIdentity: mode === "VERIFY_IDENTITY",
  };
  return mode === "PREFERRED" ? [tls, undefined] : [tls];
}
