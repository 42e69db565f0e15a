/** How a supervisor and its hosts reach each other. `src/temporal` provides it, and nothing else knows Temporal. */
export interface Transport {
  openCaller(address: string, env: Record<string, string>, cacheFolder: string): Promise<Caller>;
  openCallee(address: string, env: Record<string, string>): Promise<Callee>;
}

/** The supervisor's end. */
export interface Caller {
  /** Has one host on the queue run the call, at most once. The promise never rejects. */
  call(call: RemoteCall, observer: CallObserver): Promise<CallEnd>;
  /** Ends a dead supervisor's call, if it is still there. */
  abandon(id: string): Promise<void>;
  close(): Promise<void>;
}

export interface RemoteCall {
  /** Never used twice. */
  id: string;
  queue: string;
  input: unknown;
  /** The call is lost after this long with no heartbeat. */
  silenceMs: number;
  /** The wait for a host to take the call does not count against `silenceMs`. */
  isOpenOffer?: boolean;
  /** The server ends the call after this long, even if the supervisor has died. */
  lifetimeMs: number;
}

export interface CallObserver {
  onHeartbeat(details: unknown): void;
  /** Asks the host to stop the call, and keeps waiting for its end. */
  cancel?: AbortSignal;
  /** Gives the call up as lost, for this signal's reason. */
  abandon: AbortSignal;
}

/** `ended`: the host returned, or stopped when asked. A `lost` one may still be at work. */
export type CallEnd = { how: 'ended' } | { how: 'failed' | 'lost'; reason: string };

/** A host's end. */
export interface Callee {
  /**
   * Takes calls until `stop` is aborted or the server turns it away, and settles once those that it took have ended.
   */
  serve(
    queue: string,
    atOnce: number,
    stop: AbortSignal,
    handle: (call: IncomingCall) => Promise<void>,
  ): Promise<void>;
  /** Whether the supervisor that made a call answers now. */
  isCallerThere(id: string, withinMs: number): Promise<boolean>;
}

export interface IncomingCall {
  id: string;
  input: unknown;
  /** Aborted when the caller cancels the call, or has given it up. */
  signal: AbortSignal;
  /** Sends what `details` returns as a heartbeat, from now until the call ends. */
  sendHeartbeats(details: () => unknown): void;
}
