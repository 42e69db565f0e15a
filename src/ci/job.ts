/** Which pipeline is read: the one that checks a proposed change, or the one that follows a push. */
export type Trigger = 'pull-request' | 'push';

/** A CI job, in terms that GitHub Actions and GitLab CI share. Texts may hold the marks of `unresolved.ts`. */
export interface Job {
  /** From the repository's top. */
  file: string;
  name: string;
  steps: Step[];
  services: Service[];
}

export interface Step {
  /** What its author called it. */
  label?: string;
  script: string;
  /** From the repository's top. */
  folder: string;
  /** Each value is one word of shell, quoted as need be. */
  env: Record<string, string>;
  /** Why it can't be taken, whatever its script does. */
  refusal?: string;
  /** The script stands for an action, which brings its own copy of the program. */
  isAction?: boolean;
}

export interface Service {
  /** The host name under which the job reaches it. */
  name: string;
  image: string;
  env: Record<string, string>;
}

export interface LeftOut {
  /** The file, and the job if there is one. */
  origin: string;
  /** The command or step. Absent if it is all of the origin. */
  what?: string;
  reason: string;
}

export interface Pipeline {
  jobs: Job[];
  leftOut: LeftOut[];
}

export function originOf({ file, name }: Pick<Job, 'file' | 'name'>): string {
  return `${file}, job ${name}`;
}
