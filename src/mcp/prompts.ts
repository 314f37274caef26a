import {
  type GetPromptResult,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import type { Host } from '../config/hosts';
import type { Skill } from '../features/help';

// A prompt is a skill that the user starts.

export function promptOf({ topic, title, summary, argument }: Skill, host: Host): Prompt {
  const required = Boolean(host.fillsOnlyRequired);
  return { name: topic, title, description: summary, arguments: [{ ...argument, required }] };
}

export function getPrompt(
  skills: Skill[],
  name: string,
  given: Record<string, string> = {},
): GetPromptResult {
  const skill = skills.find(({ topic }) => topic === name);
  if (!skill) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown prompt: ${name}`);
  const value = given[skill.argument.name]?.trim();
  const request = `${skill.title}, by the method below.${value ? ` The ${skill.argument.name} is: ${value}` : ''}`;
  return { messages: [{ role: 'user', content: { type: 'text', text: `${request}\n\n${skill.text}` } }] };
}
