export interface Host {
  name: string;
  call: string;
  workers: number;
  gateWidth: number;
  isMetered: boolean;
  /** Why the host takes no work now. */
  absence?: string;
}
