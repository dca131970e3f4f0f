// Calls a sink that the program has passed as a job's target.
import { abortedError, messageOf, type Sink, TableferryError } from "@tableferry/sdk";

/** Runs one of the sink's methods. What that throws is the sink's failure, and no fault of Tableferry's. */
export async function callSink<Result>(method: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await method();
  } catch (cause) {
    if (cause instanceof TableferryError) throw cause;
    const hint = "The error's cause is what the sink threw.";
    throw new TableferryError("SINK_FAILED", messageOf(cause), { hint, cause });
  }
}

/** The sink as a lane uses it, without `close`. An abort doesn't end it as it does a connection, so each call checks. */
export function guardSink(sink: Sink, signal: AbortSignal): Sink {
  const call = <Result>(method: () => Promise<Result>) =>
    signal.aborted ? Promise.reject(abortedError()) : callSink(method);
  return {
    async begin(options) {
      const transaction = await call(() => sink.begin(options));
      return {
        write: (batch) => call(() => transaction.write(batch)),
        commit: (changes) => call(() => transaction.commit(changes)),
        abort: () => callSink(() => transaction.abort()),
      };
    },
  };
}
