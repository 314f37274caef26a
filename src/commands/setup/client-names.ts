export const CLIENT_NAMES = [
  'claude-desktop',
  'claude-code',
  'codex',
  'gemini',
  'opencode',
  'cursor',
  'cline',
  'zed',
  'vscode',
] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];
