import { Global, Module } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { ConnectLink } from '../links/connect/connect-link';
import { EngineLink } from '../links/engine/engine-link';
import { AnkiLink } from '../links/link';
import { AnkiClient } from './anki-client';

@Global()
@Module({
  providers: [
    {
      provide: AnkiLink,
      inject: [Settings],
      useFactory: (settings: Settings): AnkiLink =>
        settings.collection ? new EngineLink(settings) : new ConnectLink(settings),
    },
    AnkiClient,
  ],
  exports: [AnkiClient],
})
export class AnkiModule {}
