import { z } from 'zod';

export const verdictSchema = z.object({ pass: z.boolean(), reason: z.string() });
