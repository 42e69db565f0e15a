/** A live process. Zombies are never listed. */
export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The session id, or the process group on a platform that does not report sessions. */
  session: number;
  /** With the pid, this names one process for good. */
  started: string;
  /** Includes the children that the process has waited for, where the platform reports them. */
  cpuMs: number;
  memoryBytes: number;
  /** The ids of the jobs whose marks it carries. */
  owners: string[];
  /** Its arguments, joined by spaces. */
  commandLine(): string;
  /** Its pid as it sees that itself, which differs inside a PID namespace. */
  ownView(): { namespace: string; pid: number };
  /** A variable of its environment, for values without spaces. macOS hides that of its own programs. */
  variable(name: string): string | undefined;
}
