import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { AnkiCollection } from './anki-collection';
import { KNOWN_COLLECTIONS } from './identities';
import { ankiBases } from './links/addon/folder';
import { wantsAddon } from './links/desktop-link';

const PATIENCE_MS = 3000;

/** Whether this person has Anki at all, open or closed. */
@Injectable()
export class AnkiSigns {
  constructor(
    private readonly anki: AnkiCollection,
    private readonly settings: Settings,
  ) {}

  /** A setting for Anki, its data folder, or a collection that was once reached from this home. */
  areOnRecord(): boolean {
    const { ankiLink, ankiBase, ankiConnectKey, home } = this.settings;
    const isSet = Boolean(ankiBase ?? ankiConnectKey) || ankiLink !== 'auto' || !wantsAddon(this.settings);
    return isSet || existsSync(join(home, KNOWN_COLLECTIONS)) || this.isInstalled();
  }

  /** Whether this computer has its data folder, or runs its engine. */
  isInstalled(): boolean {
    return Boolean(this.settings.collection) || ankiBases(this.settings).length > 0;
  }

  /** Whether something is at AnkiConnect's address. That goes on record, for when it is closed. */
  async isRunning(): Promise<boolean> {
    if (!(await this.isListening())) return false;
    // With no profile open this fails, and the next look tries again.
    await this.anki.identify().catch(() => undefined);
    return true;
  }

  isListening(): Promise<boolean> {
    const { hostname, port } = new URL(this.settings.ankiConnectUrl);
    const socket = connect({ host: hostname, port: Number(port), signal: AbortSignal.timeout(PATIENCE_MS) });
    return new Promise<boolean>((resolve) => {
      socket.once('connect', () => resolve(true)).on('error', () => resolve(false));
    }).finally(() => socket.destroy());
  }
}
