import { rawComputer } from './computer';
import { assistantTokens, computerTokens, PASSWORD } from './flows';
import { rpc, type TestRelay } from './relay';
import { Visitor } from './visitor';

export type TestUser = Awaited<ReturnType<typeof userOn>>;

/** An account with a computer and an assistant logged in. Either may go through another relay of the same address. */
export async function userOn(relay: TestRelay) {
  const user = await relay.addUser();
  const computer = await computerTokens(relay.origin, user.email);
  const assistant = await assistantTokens(user.endpoint, user.email);
  return {
    ...user,
    computer,
    assistant,
    call: (message: object | string, headers = {}, through = relay) =>
      rpc(`${through.origin}/${user.id}`, assistant.access_token, message, headers),
    async connect(respond?: Parameters<typeof rawComputer>[2], through = relay, headers = {}) {
      const connected = rawComputer(through.tunnelUrl, computer.access_token, respond, headers);
      await connected.established;
      return connected;
    },
  };
}

/** A browser that has logged in on the account page. */
export async function openAccount(origin: string, email: string, password = PASSWORD) {
  const visitor = new Visitor(origin);
  return { visitor, page: await visitor.submit(await visitor.open('/account'), { email, password }) };
}
