import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Settings } from '../config/settings';
import { InputError } from '../errors';
import { Accounts, MIN_PASSWORD_LENGTH } from '../relay/state/accounts';
import { openRelayDatabase } from '../relay/state/schema';
import { complain, say } from './terminal';

export async function addUser(settings: Settings, email: string): Promise<void> {
  const password = await askPassword();
  const account = await withAccounts(settings, (accounts) => accounts.add(email, password));
  say(`Added ${account.email}. Its MCP endpoint is /${account.id}`);
}

export async function setPassword(settings: Settings, email: string): Promise<void> {
  const password = await askPassword();
  await withAccounts(settings, (accounts) => accounts.setPassword(email, password));
  say(`Changed the password of ${email}. Its computer and assistants must log in again.`);
}

export async function removeUser(settings: Settings, email: string): Promise<void> {
  await withAccounts(settings, (accounts) => accounts.remove(email));
  say(`Removed ${email}. Its tokens no longer work.`);
}

export async function listUsers(settings: Settings): Promise<void> {
  const users = await withAccounts(settings, (accounts) => accounts.list());
  for (const { email, id } of users) say(`${email}\t/${id}`);
  if (users.length === 0) complain('No accounts yet. Add one with: ankimcp relay add-user <email>');
}

async function withAccounts<T>(settings: Settings, work: (accounts: Accounts) => Promise<T>): Promise<T> {
  const database = await openRelayDatabase(settings);
  try {
    return await work(new Accounts(database));
  } finally {
    await database.close();
  }
}

/** Typed unseen, or piped in. Never a flag, which other users and the shell's history would see. */
async function askPassword(): Promise<string> {
  const terminal = process.stdin.isTTY === true;
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const input = createInterface({ input: process.stdin, output: unseen, terminal, historySize: 0 });
  const lines = input[Symbol.asyncIterator]();
  const ask = async (prompt: string): Promise<string> => {
    if (terminal) process.stderr.write(prompt);
    const line = await lines.next();
    if (terminal) process.stderr.write('\n');
    if (line.done) throw new InputError('No password was given. Type one, or pipe it to this command.');
    return line.value;
  };

  try {
    const password = await ask(`Password (at least ${MIN_PASSWORD_LENGTH} characters): `);
    if (terminal && password !== (await ask('The same again: '))) {
      throw new InputError('The two passwords differ, so nothing was changed. Run the command again.');
    }
    return password;
  } finally {
    input.close();
  }
}
