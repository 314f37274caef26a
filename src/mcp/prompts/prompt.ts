import type { Type } from '@nestjs/common';
import { McpController, Prompt, type PromptResult } from '@rekog/mcp-nest';

interface PromptDefinition {
  name: string;
  title: string;
  description: string;
  /** Spoken as the user. */
  text: string;
}

export function definePrompt({ text, ...listing }: PromptDefinition): Type {
  @McpController()
  class PromptController {
    @Prompt(listing)
    get(): PromptResult {
      return { messages: [{ role: 'user', content: { type: 'text', text } }] };
    }
  }
  return PromptController;
}
