import { type Endpoint, parameterChoice, parameterFile, parseServerUrl, serverLabel } from "@tableferry/sdk";

const PARAMETERS = {
  used: `databaseName database instanceName portNumber encrypt trustServerCertificate serverCertificate
    hostNameInCertificate loginTimeout applicationName`.split(/\s+/),
  ignored: `sendStringParametersAsUnicode useBulkCopyForBatchInsert selectMethod responseBuffering packetSize
    socketTimeout queryTimeout lockTimeout multiSubnetFailover sendTimeAsDatetime serverTimezone
    rewriteBatchedStatements`.split(/\s+/),
};

export interface Address {
  label: string;
  host: string;
  port?: number;
  instanceName?: string;
  database?: string;
  user?: string;
  password?: string;
  appName: string;
  connectTimeout: number;
  /** With `prefer`, a server that offers no TLS gets plain text. `strict` starts TLS before anything else. */
  tls: { mode: "off" | "prefer" | "require" | "strict"; verify: boolean; ca?: Buffer; serverName?: string };
}

export function parseUrl(endpoint: Endpoint, warn: (message: string) => void): Address {
  const { parameters, ...url } = parseServerUrl(fromJdbc(endpoint), PARAMETERS, warn);
  const [host = "localhost", instanceName = parameters.instanceName] = url.host?.split("\\") ?? [];
  const port = url.port ?? (Number(parameters.portNumber) || (instanceName ? undefined : 1433));
  const place = { ...url, host, port, database: url.database ?? parameters.databaseName ?? parameters.database };

  const modes = { true: "require", mandatory: "require", strict: "strict", false: "off", optional: "off" } as const;
  const encrypt = parameterChoice("encrypt", parameters.encrypt, Object.keys(modes) as (keyof typeof modes)[]);
  const trust = parameterChoice("trustServerCertificate", parameters.trustServerCertificate, ["true", "false"]);
  const ca = parameterFile("serverCertificate", parameters.serverCertificate);
  const mode = encrypt ? modes[encrypt] : ca || trust ? "require" : "prefer";
  const verify = mode === "strict" || (mode === "require" && trust !== "true");
  return {
    ...place,
    label: serverLabel("mssql", place),
    instanceName: port === undefined ? instanceName : undefined,
    appName: parameters.applicationName ?? "tableferry",
    connectTimeout: 1000 * (endpoint.connectTimeoutSeconds ?? (Number(parameters.loginTimeout) || 30)),
    tls: { mode, verify, ca, serverName: parameters.hostNameInCertificate },
  };
}

/** JDBC writes `host;name=value;name={va;lue}`. */
function fromJdbc(endpoint: Endpoint): Endpoint {
  const [, url, list] = /^((?:jdbc:)?\w+:\/\/[^;@?]*);(?![^=]*@)(.*)$/s.exec(endpoint.url) ?? [];
  if (url === undefined || list === undefined) return endpoint;
  const pairs = [...list.matchAll(/([^=;]+)=(?:\s*\{((?:[^}]|\}\})*)\}|([^;]*))/g)].map(
    ([, name = "", braced, bare = ""]) => [
      name.trim().replace(/^userName$/i, "user"),
      braced?.replaceAll("}}", "}") ?? bare.trim(),
    ],
  );
  return { ...endpoint, url, properties: { ...Object.fromEntries(pairs), ...endpoint.properties } };
}
