import { EditorDesk } from './editor-desk.service';

export { EditorDesk };
export const EDITOR_SERVICES = [EditorDesk];
