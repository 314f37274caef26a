import { z } from 'zod';

const source = z.enum(['anki', 'store']);

export const listRequests = [z.object({ action: z.literal('change'), source })] as const;
export type ListRequest = z.output<(typeof listRequests)[number]>;

export const isListRequest = (request: { action: string }): request is ListRequest =>
  listRequests.some(({ shape }) => shape.action.value === request.action);

export interface ListReplies {
  change: object;
}
