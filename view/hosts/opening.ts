import type { CallToolResult } from '@modelcontextprotocol/client';

/** The data of a result that the model could get too. Some hosts hand on only its text, which is the same JSON. */
export function dataOf<T>({ structuredContent, content, isError }: CallToolResult): Partial<T> {
  if (structuredContent) return structuredContent;
  const [first] = content;
  if (isError || first?.type !== 'text') return {};
  try {
    return JSON.parse(first.text) as Partial<T>;
  } catch {
    // A host has put a note of its own in place of a long result.
    return {};
  }
}
