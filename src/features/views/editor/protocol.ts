import { z } from 'zod';

// What the editor asks of `study_view`.

const source = z.enum(['anki', 'store']);

export const editorRequests = [z.object({ action: z.literal('note'), source, card: z.int() })] as const;
export type EditorRequest = z.output<(typeof editorRequests)[number]>;

export const isEditorRequest = (request: { action: string }): request is EditorRequest =>
  editorRequests.some(({ shape }) => shape.action.value === request.action);

export interface EditorReplies {
  note: object;
}
