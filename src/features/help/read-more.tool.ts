import { z } from 'zod';
import { InputError } from '../../errors';
import {
  defineTool,
  type Input,
  nonBlank,
  type PageOf,
  Paged,
  prose,
  quote,
  Results,
  Tool,
} from '../../toolkit';

const tool = defineTool({
  name: 'read_more',
  title: 'Read a result that was cut',
  description: 'Read a cut result whole.',
  effect: 'read',
  isSourceless: true,
  input: { mark: nonBlank },
  output: { text: z.string(), next_mark: z.string().optional(), message: prose },
});

@Tool(tool)
export class ReadMoreTool {
  constructor(private readonly results: Results) {}

  run({ mark }: Input<typeof tool>): Promise<PageOf<typeof tool>> {
    const [, id = '', position] = /^(\w+):(\d+)$/.exec(mark) ?? [];
    const whole = this.results.whole(id);
    if (whole === undefined) {
      throw new InputError(
        `No result is kept under the mark ${quote(mark)}. Only the last few are, until the server stops. If the call only read, repeat it.`,
      );
    }
    const start = Number(position);
    const showing = (length: number): z.input<typeof tool.output> => {
      // Half of an emoji is no text.
      const text = whole.slice(start, start + length).replace(/[\uD800-\uDBFF]$/, '');
      const end = start + text.length;
      if (end >= whole.length) return { text };
      return {
        text,
        next_mark: `${id}:${end}`,
        message: 'text is a piece of the JSON. Pass next_mark as mark for the next.',
      };
    };
    return Promise.resolve(new Paged(Math.max(whole.length - start, 0), showing));
  }
}
