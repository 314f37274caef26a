import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { APIS, type ToolCall } from './apis';

/** What reached the model of one result. */
export interface Seen {
  text: string;
  /** The pictures that it can look at, in base64. */
  pictures: string[];
}

export type Step = Omit<ToolCall, 'id'>;

/** Plays the model: it yields each call, and gets what came of it. */
export type Script = Generator<Step, void, Seen>;

/** A server in the place of a model's API. */
export async function startModel(script: Script) {
  const requests: any[] = [];
  let calls = 0;
  let isOver = false;
  let failure: unknown;

  const server = createServer(async (request, response) => {
    const api = APIS.find(({ path }) => path.test(request.url!));
    if (!api || request.method !== 'POST') return void response.writeHead(404).end('{}');
    const body: any = await json(request);
    let call: ToolCall | undefined;
    // A request with no tools is for a title or the like.
    if (hasTools(body) && !isOver) {
      requests.push(body);
      try {
        const after = api.afterCall(body);
        const step =
          calls === 0
            ? script.next()
            : script.next({ text: api.resultIn(after), pictures: picturesIn(after) });
        if (!step.done) call = { ...step.value, id: `call_${++calls}` };
      } catch (error) {
        failure = error;
      }
      isOver = !call;
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of api.events(call) as any[])
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end(request.url!.includes('/chat/') ? 'data: [DONE]\n\n' : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    stop() {
      server.close().closeAllConnections();
      if (failure) throw failure;
    },
  };
}

/** Codex's code mode has its tools among the input. */
const hasTools = (body: any) => body.tools?.length > 0 || body.input?.some((item) => item.tools);

function picturesIn(value: any): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const data =
    value.type === 'image'
      ? value.source?.data
      : (value.inlineData?.data ?? value.image_url?.url ?? value.image_url);
  return data ? [data.replace(/^data:.*?,/, '')] : Object.values(value).flatMap(picturesIn);
}
