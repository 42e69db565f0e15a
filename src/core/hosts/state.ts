export interface Host {
  name: string;
  call: string;
  workers: number;
  gateWidth: number;
  isMetered: boolean;
  /** Why it takes no work now. */
  absence?: string;
}
