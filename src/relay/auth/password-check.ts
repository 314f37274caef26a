import type { RelayContext } from '../context';
import { normalEmail } from '../state/accounts';
import { addressKey, RateLimit } from './rate-limits';

export const WRONG_PASSWORD = 'The email or password is wrong.';

/** Every page checks passwords here, so that guesses are counted together. */
export class PasswordCheck {
  private readonly perAccount: RateLimit;
  private readonly perAddress: RateLimit;

  constructor(private readonly relay: RelayContext) {
    this.perAccount = new RateLimit(relay, 'wrongPasswordsPerAccount', 'wrong passwords');
    this.perAddress = new RateLimit(relay, 'wrongPasswordsPerAddress', 'wrong passwords');
  }

  /** The account's id, if the password is right. */
  async verify(ip: string, email: string, password: string): Promise<string | undefined> {
    const { accounts } = this.relay;
    // Guesses count against one password, so a new one starts afresh, whichever process set it.
    const [address, account] = [
      addressKey(ip),
      `${normalEmail(email)} ${await accounts.passwordStamp(email)}`,
    ];
    // Counted first and refunded after, so that guesses sent all at once are limited too.
    await this.perAddress.spend(address);
    await this.perAccount.spend(account).catch(async (error: unknown) => {
      // No guess is made, and someone who keeps trying must not lock their address as well.
      await this.perAddress.refund(address);
      throw error;
    });
    const accountId = await accounts.verify(email, password);
    if (accountId !== undefined)
      await Promise.all([this.perAddress.refund(address), this.perAccount.refund(account)]);
    return accountId;
  }
}
