// What differs between the programs that run an assistant. `npm run test:hosts` holds each row to the real one.

export interface Host {
  /** The most that one form of a result may take, apart from its pictures. Beyond it, hosts cut or drop results. */
  resultBytes: number;
  /** It is known to cut a longer result, so not even a single stored value is sent whole. */
  cutsResults?: boolean;
  /** It gets each result once, as text, and no output schemas. */
  takesOnlyText?: boolean;
  /** It would show the model a picture's base64. */
  lacksPictures?: boolean;
  /** It does not pass our instructions on to the model. */
  dropsInstructions?: boolean;
  /** What is typed after a prompt's name reaches only an argument that is marked as required. */
  fillsOnlyRequired?: boolean;
}

const USUAL: Host = { resultBytes: 35_000 };
const KNOWN: Host = { ...USUAL, cutsResults: true };

/** By the name that each gives as an MCP client. */
const HOSTS = new Map<string, Host>([
  ['claude-code', KNOWN],
  // Beside a structured form, it drops the pictures.
  ['codex-mcp-client', { ...KNOWN, takesOnlyText: true }],
  ['gemini-cli-mcp-client', { ...KNOWN, fillsOnlyRequired: true }],
  ['opencode', KNOWN],
  // It shows the model the whole result as JSON, up to 8,000 characters.
  [
    '@cline/core',
    { ...KNOWN, resultBytes: 7500, takesOnlyText: true, lacksPictures: true, dropsInstructions: true },
  ],
]);

export const hostNamed = (name = ''): Host => HOSTS.get(name) ?? USUAL;

export const isKnownHost = (name: string): boolean => HOSTS.has(name);
