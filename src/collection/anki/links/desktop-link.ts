import type { Settings } from '../../../config/settings';
import { VARIABLES } from '../../../config/variables';
import { NoAnkiError, UnavailableError } from '../../../errors';
import type { Audience } from '../../collection';
import type { Call, Outcome } from '../../requests/link';
import { AddonLink } from './addon/addon-link';
import { findAddon } from './addon/discovery';
import { ConnectLink } from './connect/connect-link';
import { type AddonVersions, AnkiLink } from './link';

/** Another address for AnkiConnect means another Anki, perhaps on another computer. */
export function wantsAddon({ ankiLink, ankiConnectUrl }: Settings): boolean {
  const spelt = (url: string): string => new URL(url).href.replace('//127.0.0.1:', '//localhost:');
  const isDefault = spelt(ankiConnectUrl) === spelt(VARIABLES.ankiConnectUrl.fallback);
  return ankiLink === 'addon' || (ankiLink === 'auto' && isDefault);
}

/** Desktop Anki: through our add-on while that runs, and otherwise, if allowed, through AnkiConnect. */
export class DesktopLink extends AnkiLink {
  private readonly connect?: ConnectLink;
  /** The add-on, or why it cannot be used. */
  private found?: AddonLink | string;
  private isWriting = false;

  constructor(private readonly settings: Settings) {
    super();
    if (settings.ankiLink === 'auto') this.connect = new ConnectLink(settings);
  }

  get address(): string {
    return (this.ours ?? this.connect)?.address ?? 'the ankimcp add-on';
  }

  get hasOurActions(): boolean {
    return Boolean(this.ours) || !this.connect;
  }

  override get addon(): AddonVersions | undefined {
    return this.ours?.addon;
  }

  override get isLoggedIn(): boolean | undefined {
    return this.ours?.isLoggedIn;
  }

  override takeNotice(audience: Audience): string | undefined {
    return this.connect?.takeNotice(audience);
  }

  override async choose(): Promise<boolean> {
    if (this.isWriting) return false;
    const before = this.ours;
    const found = await findAddon(this.settings, before);
    if (!this.isWriting) this.found = found;
    return this.ours !== before;
  }

  override async asOneWrite<T>(work: () => Promise<T>): Promise<T> {
    this.isWriting = true;
    try {
      return await (this.ours ? this.ours.asOneWrite(work) : work());
    } finally {
      this.isWriting = false;
    }
  }

  async send(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    const found = (this.found ??= await findAddon(this.settings));
    if (found instanceof AddonLink) return found.send(calls, timeoutMs);
    if (!this.connect) throw new NoAnkiError(`Anki cannot be reached. ${found}`);
    return this.connect.send(calls, timeoutMs).catch((error: unknown) => {
      if (error instanceof NoAnkiError) throw new NoAnkiError(`${error.message} ${found}`);
      throw error instanceof UnavailableError ? new UnavailableError(`${error.message} ${found}`) : error;
    });
  }

  private get ours(): AddonLink | undefined {
    return this.found instanceof AddonLink ? this.found : undefined;
  }
}
