import type { Tool } from '@modelcontextprotocol/server';
import type { Source } from '../collection';
import type { Host } from '../config/hosts';
import type { Settings } from '../config/settings';
import type { Toolset } from '../config/variables';
import type { Skill } from '../features/help';
import type { ToolDefinition } from '../toolkit';
import { NO_EARLY_ANSWER } from './instructions';

// Which tools a server lists, and how. It loads no feature, so that the list is there before they are.

export interface ToolTraits extends Pick<
  ToolDefinition,
  'needs' | 'isSourceless' | 'audience' | 'page' | 'quizzes'
> {
  toolsets: readonly Toolset[];
}

/** All that can be listed, as plain data. The build saves it. */
export interface Catalogue {
  tools: (ToolTraits & { published: Tool })[];
  skills: Skill[];
}

const SOURCE = { type: 'string', enum: ['anki', 'store'] };

/** The tools that `--toolsets` asks for, each with the collections that are turned on for it. */
export function chosenOf<T extends ToolTraits>(
  tools: T[],
  settings: Settings,
): (T & { sources: Source[] })[] {
  return tools.flatMap((tool) => {
    const { toolsets, needs, isSourceless } = tool;
    const isChosen = (toolset: Toolset | 'all'): boolean => toolset === 'all' || toolsets.includes(toolset);
    const forAnki =
      needs !== 'plain cards' && settings.toolsets.some((each) => each !== 'store' && isChosen(each));
    // Alone, `store` lists all that the store can serve. Beside Anki's toolsets it adds only its own tools,
    // since any other would write there while its neighbours write to Anki.
    const isListed = settings.toolsets.some(isChosen) || (!settings.usesAnki && !needs && !isSourceless);
    if (!isListed || (needs === 'windows' && settings.collection)) return [];
    const sources = (['anki', 'store'] as const).filter((each) =>
      each === 'anki' ? forAnki : settings.usesStore,
    );
    return { ...tool, sources };
  });
}

/** `source` is published only where there is a choice. */
export function offersSource({ sources, needs, isSourceless }: ToolTraits & { sources: Source[] }): boolean {
  return sources.length > 1 && !needs && !isSourceless;
}

export function publishedFor(host: Host, tool: Catalogue['tools'][number] & { sources: Source[] }): Tool {
  const { description, inputSchema, outputSchema } = tool.published;
  return {
    ...tool.published,
    description: tool.quizzes && host.dropsInstructions ? `${description} ${NO_EARLY_ANSWER}` : description,
    inputSchema: offersSource(tool)
      ? { ...inputSchema, properties: { ...inputSchema.properties, source: SOURCE } }
      : inputSchema,
    outputSchema: host.takesOnlyText && !tool.audience ? undefined : outputSchema,
  };
}
