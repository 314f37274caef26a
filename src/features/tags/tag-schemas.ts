import { z } from 'zod';
import { ids, success } from '../../toolkit';

export const notes = ids(1000);

export const tagEditResult = { success, notesAffected: z.number(), notFound: z.array(z.number()).optional() };
