import { randomBytes } from "node:crypto";
import type { GenericContainer } from "testcontainers";
import { waitUntilAnswering } from "./database.js";
import type { Engine, Server } from "./engine.js";

interface Image {
  name: string;
  port: number;
  environment(password: string): Record<string, string>;
  command?(settings: [string, string][]): string[];
  url(password: string, address: string): string;
}

const mysqlImage = (name: string, variable: string): Image => ({
  name,
  port: 3306,
  environment: (password) => ({ [variable]: password }),
  command: (settings) => settings.map(([setting, value]) => `--${setting}=${value}`),
  url: (password, address) => `mysql://root:${password}@${address}/`,
});

const IMAGES: Record<Engine, Image> = {
  postgres: {
    name: "postgres:16",
    port: 5432,
    environment: (password) => ({ POSTGRES_PASSWORD: password }),
    command: (settings) => settings.flatMap(([setting, value]) => ["-c", `${setting}=${value}`]),
    url: (password, address) => `postgres://postgres:${password}@${address}/postgres`,
  },
  mariadb: mysqlImage("mariadb:10.11", "MARIADB_ROOT_PASSWORD"),
  mysql: mysqlImage("mysql:8.4", "MYSQL_ROOT_PASSWORD"),
  mssql: {
    // Microsoft publishes SQL Server only under this name. Starting it accepts the licence of its Developer edition.
    name: "mcr.microsoft.com/mssql/server:2022-latest",
    port: 1433,
    environment: (password) => ({ ACCEPT_EULA: "Y", MSSQL_SA_PASSWORD: password }),
    url: (password, address) => `mssql://sa:${password}@${address}/master`,
  },
};

/** A container whose ports are open only on loopback. Undefined if no Docker engine answers. */
export async function loopbackContainer(image: string): Promise<GenericContainer | undefined> {
  const { GenericContainer, getContainerRuntimeClient } = await import("testcontainers");
  if (!(await getContainerRuntimeClient().catch(() => undefined))) return undefined;

  class OnLoopback extends GenericContainer {
    protected override async beforeContainerCreated(): Promise<void> {
      for (const binding of Object.values<{ HostIp?: string }[]>(this.hostConfig.PortBindings ?? {}).flat())
        binding.HostIp = "127.0.0.1";
    }
  }
  return new OnLoopback(image).withStartupTimeout(180_000);
}

/** Starts the engine in a container, or gives nothing if no Docker engine answers. */
export async function startContainer(engine: Engine, settings: Record<string, string>): Promise<Server | undefined> {
  const image = IMAGES[engine];
  const empty = await loopbackContainer(image.name);
  if (!empty) return undefined;
  // SQL Server requires three kinds of character in a password.
  const password = `Tf_${randomBytes(12).toString("hex")}`;
  const definition = empty.withExposedPorts(image.port).withEnvironment(image.environment(password));
  const command = image.command?.(Object.entries(settings)) ?? [];
  const container = await (command.length > 0 ? definition.withCommand(command) : definition).start();
  const url = image.url(password, `127.0.0.1:${container.getMappedPort(image.port)}`);
  const stop = async () => void (await container.stop());
  await waitUntilAnswering(url).catch((error) => stop().then(() => Promise.reject(error)));
  return { engine, url, origin: `a container of ${image.name}`, stop };
}
