export { type ConformanceOptions, checkDialect, type TestDatabase } from "@tableferry/conformance";
export { connect, createDatabase } from "./database.js";
export { ENGINES, type Engine, type Server } from "./engine.js";
export { type Proxy, type ProxyOptions, startProxy } from "./proxy.js";
export type { RawConnection, RawValue } from "./raw-connection.js";
export { type KafkaCluster, startKafka } from "./start-kafka.js";
export { type ServerOptions, startServer } from "./start-server.js";
export { startTemporal, type TemporalServer } from "./start-temporal.js";
