// The least of each provider's API that its hosts accept.

export interface ToolCall {
  id: string;
  name: string;
  args: object;
  /** For Codex: the namespace of the function, or else the script that makes the call. */
  namespace?: string;
  script?: string;
}

export interface Api {
  path: RegExp;
  /** The events of a reply that makes a call, or that ends the turn with text. */
  events(call?: ToolCall): object[];
  /** All that the request holds after the model's last call. */
  afterCall(request: any): any[];
  /** The text of the result in there. */
  resultIn(after: any[]): string;
}

const DONE = 'Done.';
const after = (list: any[], isCall: (each: any) => unknown) => list.slice(list.findLastIndex(isCall) + 1);
const textOf = (content: any): string =>
  typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n');

const anthropic: Api = {
  path: /^\/v1\/messages(\?|$)/,
  events: (call) => [
    {
      type: 'message_start',
      message: {
        id: `m${call?.id}`,
        type: 'message',
        role: 'assistant',
        model: 'stand-in',
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call
        ? { type: 'tool_use', id: call.id, name: call.name, input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call.args) }
        : { type: 'text_delta', text: DONE },
    },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 1 },
    },
    { type: 'message_stop' },
  ],
  afterCall: ({ messages }) => after(messages, ({ role }) => role === 'assistant'),
  resultIn: (messages) =>
    textOf(messages.flatMap(({ content }) => content).find(({ type }) => type === 'tool_result').content),
};

function responseItem(call?: ToolCall) {
  if (!call) return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: DONE }] };
  const { id: call_id, name, namespace, args, script } = call;
  return script
    ? { type: 'custom_tool_call', call_id, name: 'exec', input: script }
    : { type: 'function_call', call_id, name, namespace, arguments: JSON.stringify(args) };
}

const responses: Api = {
  path: /^\/v1\/responses$/,
  events: (call) => [
    { type: 'response.created', response: { id: 'r' } },
    { type: 'response.output_item.done', item: responseItem(call) },
    {
      type: 'response.completed',
      response: { id: 'r', usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ],
  afterCall: ({ input }) => after(input, ({ type }) => type?.endsWith('_call')),
  resultIn: (items) => textOf(items.find(({ type }) => type.endsWith('_output')).output),
};

const chat: Api = {
  path: /^\/v1\/chat\/completions$/,
  events(call) {
    const calls = call && [
      {
        index: 0,
        id: call.id,
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(call.args) },
      },
    ];
    return [
      {
        choices: [
          { index: 0, delta: { role: 'assistant', ...(calls ? { tool_calls: calls } : { content: DONE }) } },
        ],
      },
      {
        choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
    ];
  },
  afterCall: ({ messages }) => after(messages, ({ role }) => role === 'assistant'),
  resultIn: (messages) => textOf(messages.find(({ role }) => role === 'tool').content),
};

const gemini: Api = {
  path: /:streamGenerateContent/,
  events: (call) => [
    {
      candidates: [
        {
          content: {
            role: 'model',
            parts: [call ? { functionCall: { name: call.name, args: call.args } } : { text: DONE }],
          },
          finishReason: 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    },
  ],
  afterCall: ({ contents }) => after(contents, ({ role }) => role === 'model'),
  resultIn(contents) {
    const { response } = contents
      .flatMap(({ parts }) => parts)
      .find((part) => part.functionResponse).functionResponse;
    return response.output ?? response.error;
  },
};

export const APIS = [anthropic, responses, chat, gemini];
