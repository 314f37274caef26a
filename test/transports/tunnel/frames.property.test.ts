import fc from 'fast-check';
import { answer } from '../../../src/transports/tunnel/answer';
import { parseClientFrame, parseRelayFrame } from '../../../src/transports/tunnel/frames';
import { eventually } from '../../support/anki';
import { propertyRuns } from '../../support/property';
import { rawComputer } from '../../support/remote/computer';
import { assistantTokens, computerTokens } from '../../support/remote/flows';
import { rpc, startTestRelay } from '../../support/remote/relay';

fc.configureGlobal(propertyRuns(50));

const text = fc.string({ unit: 'binary' });
const headers = fc.dictionary(fc.stringMatching(/^(mcp-)?[a-z]{1,8}$/), text, { noNullPrototype: true });
const id = fc.oneof(fc.integer({ min: 0, max: 2 }), text);
const frameOf = (type: string, fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ type: fc.constant(type), ...fields });

const relayFrame = fc.oneof(
  frameOf('tunnel_established', { url: text }),
  frameOf('request', { requestId: text, method: text, path: text, headers, body: text }),
  frameOf('ping', { timestamp: fc.maxSafeNat() }),
  frameOf('error', { code: text, message: text }),
);
const clientFrame = fc.oneof(
  frameOf('response', {
    requestId: text,
    statusCode: fc.integer({ min: 200, max: 599 }),
    headers,
    body: text,
  }),
  frameOf('pong', { timestamp: fc.maxSafeNat() }),
);

/** Any text, any JSON, or a good frame with one of its values replaced. */
const damaged = (frames: fc.Arbitrary<object>) =>
  fc.oneof(
    text,
    fc.json(),
    fc.tuple(frames, fc.nat(), fc.jsonValue()).map(([frame, index, value]) => {
      const keys = Object.keys(frame);
      return JSON.stringify({ ...frame, [keys[index % keys.length]!]: value });
    }),
  );

test.each([
  ['relay', relayFrame, parseRelayFrame, parseClientFrame],
  ['client', clientFrame, parseClientFrame, parseRelayFrame],
])(
  "a %s's frame arrives unchanged, whatever keys a later version adds",
  (_name, frames, parse, parseOther) => {
    fc.assert(
      fc.property(frames, fc.jsonValue(), (frame, added) => {
        const wire = Buffer.from(JSON.stringify({ ...frame, added })).toString();
        expect(parse(wire)).toEqual(frame);
        expect(parseOther(wire)).toBeUndefined();
      }),
    );
  },
);

test('a damaged frame is skipped, or answered with valid JSON', async () => {
  const message = fc.record({ id, method: text, params: fc.jsonValue() }, { requiredKeys: [] });
  const call = frameOf('request', {
    requestId: text,
    headers,
    body: message.map((value) => JSON.stringify(value)),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        damaged(relayFrame),
        call.map((frame) => JSON.stringify(frame)),
      ),
      async (wire) => {
        const frame = parseRelayFrame(wire);
        if (frame?.type !== 'request') return;
        const reply = await answer(frame, async (request) => new Response(await request.text()));
        expect(reply.statusCode).toBe(200);
        if (reply.body !== frame.body) expect(JSON.parse(reply.body).error.code).toBe(-32700);
      },
    ),
  );
});

test('through a real relay, each caller gets its own reply, in any order and among any noise', async () => {
  const relay = await startTestRelay();
  const { email, endpoint } = await relay.addUser();
  const token = (await assistantTokens(endpoint, email)).access_token;
  const computer = rawComputer(relay.tunnelUrl, (await computerTokens(relay.origin, email)).access_token);
  await computer.established;

  const call = fc.record({ id, value: fc.jsonValue(), place: fc.nat(), noise: damaged(clientFrame) });
  const property = fc.asyncProperty(fc.array(call, { minLength: 1, maxLength: 8 }), async (calls) => {
    computer.frames.length = 0;
    const replies = calls.map(({ id, value }, index) =>
      rpc(endpoint, token, { id, method: 'echo', params: { index, value } }),
    );
    await eventually(() => expect(computer.requests()).toHaveLength(calls.length));

    const received = computer.requests().map((frame) => ({ frame, params: JSON.parse(frame.body).params }));
    received.sort((a, b) => calls[a.params.index]!.place - calls[b.params.index]!.place);
    for (const { frame, params } of received) {
      computer.socket.send(calls[params.index]!.noise);
      computer.reply(frame, params);
      computer.reply(frame, 'a second reply to the same call');
    }

    const expected = calls.map(({ id, value }, index) => ({ jsonrpc: '2.0', id, result: { index, value } }));
    expect((await Promise.all(replies)).map(({ body }) => body)).toEqual(
      JSON.parse(JSON.stringify(expected)),
    );
  });
  await fc.assert(property).finally(relay.stop);
}, 3_600_000);
