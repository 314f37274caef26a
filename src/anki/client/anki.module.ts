import { Global, Module } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { ConnectLink } from '../links/connect/connect-link';
import { DesktopLink, wantsAddon } from '../links/desktop-link';
import { EngineLink } from '../links/engine/engine-link';
import { AnkiLink } from '../links/link';
import { AnkiClient } from './anki-client';

@Global()
@Module({
  providers: [
    {
      provide: AnkiLink,
      inject: [Settings],
      useFactory: (settings: Settings): AnkiLink => {
        if (settings.collection) return new EngineLink(settings);
        return wantsAddon(settings) ? new DesktopLink(settings) : new ConnectLink(settings);
      },
    },
    AnkiClient,
  ],
  exports: [AnkiClient],
})
export class AnkiModule {}
