import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { loopbackContainer } from "./containers.js";
import { findServerFolder } from "./find-programs.js";
import { freePort } from "./start-server.js";

const IMAGE = "apache/kafka:3.9.1";

/** Brokers that take plain connections. */
export interface KafkaCluster {
  /** As `host:port,host:port`. */
  brokers: string;
  /** False for librdkafka's mock, whose topics have four partitions and keep 5 MB in each. It has no transactions. */
  isReal: boolean;
  origin: string;
  /** The path of `kcat`, a client that has nothing in common with Tableferry's. */
  kcat: string;
  stop(): Promise<void>;
}

/**
 * The cluster at `TABLEFERRY_TEST_KAFKA_URL`, one in a container, or else a mock on loopback. Undefined if this machine
 * has no recent `kcat`, and can't install one. With `mock`, it is always a mock of that many brokers.
 */
export async function startKafka({ mock }: { mock?: number } = {}): Promise<KafkaCluster | undefined> {
  const programs = await findServerFolder("kafka");
  if (!programs) return undefined;
  const kcat = join(programs, "kcat");
  const real = mock === undefined ? (givenCluster() ?? (await startBroker())) : undefined;
  return { kcat, ...(real ?? (await startMock(kcat, mock ?? 3))) };
}

function givenCluster() {
  const brokers = process.env.TABLEFERRY_TEST_KAFKA_URL?.replace(/^kafka:\/\/|\/$/g, "");
  return brokers ? { brokers, isReal: true, origin: "TABLEFERRY_TEST_KAFKA_URL", stop: async () => {} } : undefined;
}

async function startBroker() {
  const definition = await loopbackContainer(IMAGE);
  if (!definition) return undefined;
  // A broker tells clients its own address, so the port must be known before it starts.
  const port = await freePort();
  const brokers = `127.0.0.1:${port}`;
  const container = await definition
    .withExposedPorts({ container: 9092, host: port })
    .withEnvironment({
      KAFKA_NODE_ID: "1",
      KAFKA_PROCESS_ROLES: "broker,controller",
      KAFKA_LISTENERS: "PLAINTEXT://:9092,CONTROLLER://:9093",
      KAFKA_ADVERTISED_LISTENERS: `PLAINTEXT://${brokers}`,
      KAFKA_CONTROLLER_LISTENER_NAMES: "CONTROLLER",
      KAFKA_CONTROLLER_QUORUM_VOTERS: "1@localhost:9093",
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1",
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1",
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1",
      KAFKA_NUM_PARTITIONS: "4",
    })
    .start();
  return { brokers, isReal: true, origin: `a container of ${IMAGE}`, stop: async () => void (await container.stop()) };
}

/** The mock lives inside a producer that waits for input, and so ends with this process. It ignores `-b`. */
async function startMock(kcat: string, count: number) {
  const options = ["-P", "-b", "mock", "-t", "_tableferry_mock", "-X", `test.mock.num.brokers=${count}`];
  const child = spawn(kcat, options, { stdio: ["pipe", "ignore", "pipe"] });
  const closed = once(child, "close");
  let log = "";
  const brokers = await new Promise<string>((resolve, reject) => {
    child.stderr.on("data", (text) => {
      log = `${log}${text}`.slice(-2000);
      const found = /replaced with (\S+)\n/.exec(log)?.[1];
      if (found) resolve(found);
    });
    closed.then(() => reject(new Error(`Kafka's mock didn't start:\n${log}`)), reject);
  });
  async function stop(): Promise<void> {
    child.kill("SIGKILL");
    await closed;
  }
  return { brokers, isReal: false, origin: "librdkafka's mock", stop };
}
