// The mock has neither TLS nor SASL. This stands in front of a mock of one broker, and does both.
import { createHash, createHmac, pbkdf2Sync } from "node:crypto";
import { once } from "node:events";
import net from "node:net";
import tls from "node:tls";
import { onTestFinished } from "vitest";

const HANDSHAKE = 17;
const AUTHENTICATE = 36;
const AUTHENTICATION_FAILED = 58;

function number(bytes, value) {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

function onFrames(socket, take) {
  let held = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    held = Buffer.concat([held, chunk]);
    while (held.length >= 4 && held.length >= 4 + held.readUInt32BE()) {
      const frame = held.subarray(0, 4 + held.readUInt32BE());
      held = held.subarray(frame.length);
      take(frame);
    }
  });
}

/** The server's side of a login, as RFC 4616 and RFC 5802 have it. It yields each answer, or nothing to refuse. */
function* login(mechanism, { user, password }) {
  const first = yield;
  if (mechanism === "PLAIN") return first.endsWith(`\0${user}\0${password}`) ? "" : undefined;
  const hash = mechanism.replace("SCRAM-SHA-", "sha");
  const hmac = (key, text) => createHmac(hash, key).update(text).digest();
  const challenge = `r=${/,r=(.*)/.exec(first)[1]}+,s=${btoa("salt")},i=4096`;
  const [withoutProof, proof] = (yield challenge).split(",p=");
  const salted = pbkdf2Sync(password, "salt", 4096, hash === "sha256" ? 32 : 64, hash);
  const exchange = [first.slice("n,,".length), challenge, withoutProof].join();
  const clientKey = hmac(salted, "Client Key");
  const signature = hmac(createHash(hash).update(clientKey).digest(), exchange);
  const isRight =
    first.includes(`n=${user},`) && proof === clientKey.map((byte, at) => byte ^ signature[at]).toString("base64");
  return isRight ? `v=${hmac(hmac(salted, "Server Key"), exchange).toString("base64")}` : undefined;
}

/** Gives its `address`, the `mechanisms` that clients have asked for, and `cut`, which ends all connections. */
export async function startGateway(broker, { secure, account }) {
  const port = Number(broker.split(":")[1]);
  const mechanisms = new Set();
  const sockets = new Set();
  const hostWith = (each) => Buffer.concat([Buffer.from("127.0.0.1"), number(4, each)]);

  function serve(client) {
    const upstream = net.connect(port, "127.0.0.1");
    for (const socket of [client, upstream]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => [client, upstream].map((each) => each.destroy()));
    }
    onFrames(upstream, (frame) => {
      // Clients go on to the address that the broker gives as its own.
      const at = frame.indexOf(hostWith(port));
      if (at >= 0) hostWith(server.address().port).copy(frame, at);
      client.write(frame);
    });
    let steps;
    let isLoggedIn = !account;
    onFrames(client, (frame) => {
      const body = frame.subarray(14 + frame.readInt16BE(12));
      const answer = (...parts) => {
        const response = Buffer.concat([frame.subarray(8, 12), ...parts]);
        client.write(Buffer.concat([number(4, response.length), response]));
      };
      const request = frame.readInt16BE(4);
      if (request === HANDSHAKE) {
        mechanisms.add(body.subarray(2).toString());
        steps = login(body.subarray(2).toString(), account);
        steps.next();
        answer(number(2, 0), number(4, 0));
      } else if (request === AUTHENTICATE) {
        const { value, done } = steps.next(body.subarray(body[1] < 128 ? 2 : 3, -1).toString());
        isLoggedIn = done && value !== undefined;
        const bytes = Buffer.from(value ?? "");
        const code = number(2, value === undefined ? AUTHENTICATION_FAILED : 0);
        answer(number(1, 0), code, number(1, 0), number(1, bytes.length + 1), bytes, Buffer.alloc(9));
      } else if (isLoggedIn) upstream.write(frame);
      else client.destroy();
    });
  }

  const server = secure ? tls.createServer(secure, serve) : net.createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut() {
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => cut(server.close()));
  return { address: `127.0.0.1:${server.address().port}`, mechanisms, cut };
}
