/** The SDK's client gives a call up after a minute, unless it is told otherwise. */
const MAX_WAIT_MS = 45_000;

/** Undefined if it takes longer than a client would wait. The work goes on. */
export async function waitForReply<Value>(work: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, MAX_WAIT_MS, undefined);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
