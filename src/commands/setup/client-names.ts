export const CLIENT_NAMES = ['claude-desktop', 'claude-code', 'cursor', 'cline', 'zed', 'vscode'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];
