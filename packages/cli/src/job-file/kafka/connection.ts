import type { KAFKA, KAFKA_SOURCE } from "../options/kafka.js";
import { type OptionsOf, type ParseContext, required } from "../read-options.js";
import { formatName, urlProperties } from "../url-properties.js";

type KafkaOptions = Pick<OptionsOf<typeof KAFKA_SOURCE>, keyof typeof KAFKA>;

/** What a Kafka source and a Kafka sink share. `more` are the URL parameters of one of them. */
export function kafkaConnection(
  options: KafkaOptions,
  more: Record<string, unknown>,
  at: number,
  context: ParseContext,
) {
  const { format = "json", protocol = "plaintext", clientId, sslrootcert, sslcert, sslkey } = options;
  const servers = required(options.servers?.join(), "bootstrap.servers", at, context).replace(/\w+:\/\//g, "");
  const { sasl, ...login } = loginOf(options, at, context) ?? {};
  const properties = urlProperties({
    format: formatName(format),
    ssl: protocol.endsWith("ssl") || undefined,
    sslrootcert,
    sslcert,
    sslkey,
    sasl,
    client_id: clientId,
    ...more,
  });
  return { url: `kafka://${servers}`, ...login, properties };
}

function loginOf({ protocol, mechanism, login }: KafkaOptions, at: number, context: ParseContext) {
  if (!protocol?.startsWith("sasl")) {
    if (mechanism === undefined && login === undefined) return undefined;
    throw context.source.error(
      at,
      "this block has SASL options, and no SASL protocol",
      "Set security.protocol to SASL_SSL.",
    );
  }
  const text = required(login, "kafka.config.sasl.jaas.config", at, context);
  const setting = (name: string) => {
    const [, quoted, single, bare] =
      new RegExp(`\\b${name}\\s*=\\s*(?:"((?:[^"\\\\]|\\\\.)*)"|'([^']*)'|([^\\s;]+))`).exec(text) ?? [];
    return required(quoted?.replace(/\\(.)/g, "$1") ?? single ?? bare, `${name} in sasl.jaas.config`, at, context);
  };
  const sasl = required(mechanism, "kafka.config.sasl.mechanism", at, context);
  return { sasl, user: setting("username"), password: setting("password") };
}
