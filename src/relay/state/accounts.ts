import { randomUUID } from 'node:crypto';
import { InputError } from '../../errors';
import { hashPassword, passwordMatches } from './passwords';
import type { RelayDatabase } from './schema';
import { hash } from './values';

export const MIN_PASSWORD_LENGTH = 8;
const MAX_PASSWORD_LENGTH = 1000;
export const MAX_EMAIL_LENGTH = 254;

export interface Account {
  /** Also the path of its MCP endpoint. */
  id: string;
  email: string;
}

type Row = Account & { password_hash: string };

export class Accounts {
  constructor(private readonly database: RelayDatabase) {}

  async add(email: string, password: string): Promise<Account> {
    const account = { id: randomUUID(), email: checkedEmail(email) };
    const row = { ...account, password_hash: await hashNew(password), created_at: new Date().toISOString() };
    const { numInsertedOrUpdatedRows } = await this.database.write((db) =>
      db
        .insertInto('relay_accounts')
        .values(row)
        .onConflict((conflict) => conflict.column('email').doNothing())
        .executeTakeFirstOrThrow(),
    );
    if (!numInsertedOrUpdatedRows) {
      throw new InputError(
        `${account.email} already has an account. To change its password, use "ankimcp relay set-password".`,
      );
    }
    return account;
  }

  /** Its grants and tokens go with it. */
  async remove(email: string): Promise<void> {
    const { id } = await this.named(email);
    await this.database.write((db) => db.deleteFrom('relay_accounts').where('id', '=', id).execute());
  }

  /** Also logs out every computer, assistant and other browser, since the old password may have been stolen. */
  async setPassword(email: string, password: string, keptSessionUid = ''): Promise<void> {
    const { id } = await this.named(email);
    const password_hash = await hashNew(password);
    await this.database.write(async (db) => {
      await db.updateTable('relay_accounts').set({ password_hash }).where('id', '=', id).execute();
      await db
        .deleteFrom('relay_records')
        .where('account_id', '=', id)
        .where((where) => where.or([where('kind', '!=', 'Session'), where('alias', '!=', keptSessionUid)]))
        .execute();
    });
  }

  list(): Promise<Account[]> {
    return this.database.read((db) =>
      db.selectFrom('relay_accounts').select(['id', 'email']).orderBy('email').execute(),
    );
  }

  async find(id: string): Promise<Account | undefined> {
    const row = await this.row('id', id);
    return row && { id: row.id, email: row.email };
  }

  async hasOtherThan(id: string): Promise<boolean> {
    const other = await this.database.read((db) =>
      db.selectFrom('relay_accounts').select('id').where('id', '!=', id).limit(1).executeTakeFirst(),
    );
    return other !== undefined;
  }

  /** The account's id, if the password is right. */
  async verify(email: string, password: string): Promise<string | undefined> {
    const row = await this.typed(email);
    if (row) return (await passwordMatches(password, row.password_hash)) ? row.id : undefined;
    // Takes as long as a real check, so that timing does not show who has an account.
    await hashPassword(password);
    return undefined;
  }

  /** Changes whenever the password is set, and tells nothing about it. */
  async passwordStamp(email: string): Promise<string> {
    return hash((await this.typed(email))?.password_hash ?? '');
  }

  private async typed(email: string): Promise<Row | undefined> {
    return isEmail(email.trim()) ? this.row('email', normalEmail(email)) : undefined;
  }

  private async named(email: string): Promise<Account> {
    const row = await this.row('email', checkedEmail(email));
    if (!row) throw new InputError(`There is no account "${email}". See "ankimcp relay list-users".`);
    return row;
  }

  private row(key: 'id' | 'email', value: string): Promise<Row | undefined> {
    return this.database.read((db) =>
      db.selectFrom('relay_accounts').selectAll().where(key, '=', value).executeTakeFirst(),
    );
  }
}

export function normalEmail(email: string): string {
  return email.trim().normalize('NFC').toLowerCase();
}

function isEmail(text: string): boolean {
  return text.length <= MAX_EMAIL_LENGTH && /^[^\s@\p{C}]+@[^\s@\p{C}]+$/u.test(text);
}

function checkedEmail(email: string): string {
  if (isEmail(email.trim())) return normalEmail(email);
  throw new InputError(`An account is named by an email address, such as ana@example.org, not "${email}".`);
}

function hashNew(password: string): Promise<string> {
  if (password.length < MIN_PASSWORD_LENGTH || password.length > MAX_PASSWORD_LENGTH) {
    throw new InputError(
      `The password must have ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters, not ${password.length}.`,
    );
  }
  return hashPassword(password);
}
