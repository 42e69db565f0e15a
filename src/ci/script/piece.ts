/** One command of a step's script, with all that the commands before it have set. */
export interface Piece {
  text: string;
  /** From the repository's top. */
  folder: string;
  env: Record<string, string>;
  /** The variables of `env` that the shell knows, but does not pass on. */
  unexported: string[];
  /** The virtualenv that is active, from the repository's top. */
  virtualenv?: string;
  /** The variables that it reads. */
  reads: string[];
  /** One program with its arguments, before which variables can be set. */
  isSimple: boolean;
  needsBash: boolean;
  writes?: 'inside' | 'outside';
  refusal?: string;
  /** It is a whole script that could not be split. */
  isUnreadable?: boolean;
}
