/** Git with these arguments, or else `script` under `sh -e` with them. */
export interface GitCommand {
  script?: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** A list is sent piece by piece, which spares a copy of large pieces. */
  input?: string | Uint8Array | (string | Uint8Array)[];
  timeoutMs: number;
  maxBytes: number;
}

export interface GitResult {
  exitCode: number | undefined;
  stdout: Buffer;
  stderr: string;
}
