import { listOf } from '../../base/text.js';
import type { Settings } from '../../config/settings.js';
import { mayWrite, ROLE_TRAITS } from '../../core/agents/roles.js';

/** Says which of the roles that only read an ACP agent may play, if any. Such an agent need not ask before it writes. */
export function describeUnheldReaders({ roles, juries, fallback }: Settings): string | undefined {
  const unheld = ROLE_TRAITS.map(([role]) => role).filter((role) => {
    const jury = role === 'reviewer' || role === 'critic' ? juries[role] : [];
    const specs = [roles[role] ?? [], jury].flat();
    return !mayWrite(role) && specs.length > 0 && [...specs, fallback].some((spec) => spec && 'acp' in spec);
  });
  if (unheld.length === 0) return undefined;
  return `${listOf(unheld)}: an ACP agent cannot be held to reading. It is refused when it asks to write, but need not ask`;
}
