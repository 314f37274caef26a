import { Client, type Transport } from '@modelcontextprotocol/client';

export type TestClient = Awaited<ReturnType<typeof connectClient>>;

/** `name` makes it pass for a host. */
type Options = ConstructorParameters<typeof Client>[1] & { name?: string };

/** A real MCP client. It checks each result against the tool's published output schema. */
export async function connectClient(
  transport: Transport,
  { name = 'ankimcp-tests', ...options }: Options = {},
) {
  const client = new Client({ name, version: '1.0.0' }, options);
  await client.connect(transport);
  const { tools } = await client.listTools();

  const raw = (name: string, args: object = {}): Promise<any> =>
    client.callTool({ name, arguments: { ...args } }, { timeout: 600_000 });

  return {
    client,
    tools,
    raw,
    /** The data of a call that must succeed. */
    async call(name: string, args?: object): Promise<any> {
      const result = await raw(name, args);
      if (result.isError) throw new Error(`${name} failed: ${result.content[0].text}`);
      return result.structuredContent ?? JSON.parse(result.content[0].text);
    },
    /** The text of a call that must fail. */
    async fail(name: string, args?: object): Promise<string> {
      const result = await raw(name, args);
      if (!result.isError) throw new Error(`${name} should have failed, but gave ${result.content[0].text}`);
      return result.content[0].text;
    },
  };
}
