// Lets a reader take rows straight from a socket, without its driver's allocations.

import { Socket, type SocketConstructorOpts } from "node:net";

/** The read buffer. Each read is handled before the next starts, so all of a thread's sockets can share it. */
const memory = Buffer.allocUnsafeSlow(1 << 17);
const receivers = new WeakMap<Socket, (bytes: Buffer) => void>();

/**
 * A socket to give a driver, not yet connected. It reuses one read buffer, since collecting a new one for each read
 * would take a third of a copy's time. Not for TLS.
 */
export function sharedBufferSocket(): Socket {
  // The type definitions lack this option.
  const socket: Socket = new Socket({ onread: { buffer: memory, callback } } as SocketConstructorOpts);
  function callback(length: number): boolean {
    const bytes = memory.subarray(0, length);
    const receiver = receivers.get(socket);
    if (receiver) receiver(bytes);
    else socket.emit("data", Buffer.from(bytes));
    return true;
  }
  return socket;
}

/**
 * Sends any socket's bytes to `receiver` instead of the driver, until `end`. The driver must be the socket's only
 * listener for `data`. The bytes are valid only during the call. `pass` hands bytes on to the driver.
 */
export function divertSocket(
  socket: Socket,
  receiver: (bytes: Buffer) => void,
): { pass(bytes: Buffer): void; end(): void } {
  const listener = socket.listeners("data")[0] as (bytes: Buffer) => void;
  receivers.set(socket.off("data", listener).on("data", receiver), receiver);
  return {
    pass: (bytes) => listener(Buffer.from(bytes)),
    end: () => void receivers.delete(socket.off("data", receiver).on("data", listener).resume()),
  };
}
