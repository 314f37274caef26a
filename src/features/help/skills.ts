import { readdirSync, readFileSync } from 'node:fs';

import { z } from 'zod';
import { packagePath } from '../../config/package';

/** A workflow. Hosts read its file in skills/, and we serve the same text as a prompt and through `guide`. */
export interface Skill {
  /** As hosts list it. Codex may show the model nothing else, so it says what it is for. */
  name: string;
  /** The name of its prompt. */
  topic: string;
  title: string;
  /** What it does, for a person who chooses from a menu. */
  summary: string;
  /** That, and when a model should choose it. */
  description: string;
  /** What the user may type after the prompt's name. */
  argument: { name: string; description: string };
  text: string;
}

const heading = z.object({
  name: z.string(),
  description: z.string(),
  metadata: z.object({
    prompt: z.string(),
    title: z.string(),
    order: z.coerce.number(),
    argument: z.string(),
    'argument-hint': z.string(),
  }),
});

export async function readSkills(): Promise<Skill[]> {
  const { parse } = await import('yaml');
  const files = readdirSync(packagePath('skills'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => {
      const [, front = '', ...rest] = readFileSync(packagePath('skills', name, 'SKILL.md'), 'utf8').split(
        /^---$/m,
      );
      return { ...heading.parse(parse(front)), text: rest.join('---').trim() };
    });
  return files
    .sort((a, b) => a.metadata.order - b.metadata.order)
    .map(({ name, description, metadata, text }) => ({
      name,
      topic: metadata.prompt,
      title: metadata.title,
      summary: description.split(' Use when')[0] ?? description,
      description,
      argument: { name: metadata.argument, description: metadata['argument-hint'] },
      text,
    }));
}
