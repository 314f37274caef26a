import { type DynamicModule, Module } from '@nestjs/common';
import { LoggerModule } from 'nestjs-pino';
import pino from 'pino';
import { AnkiModule } from '../anki/anki.module';
import { ConfigModule } from '../config/config.module';
import type { Settings } from '../config/settings';
import { StudyPage } from '../features/views/page';
import { offersStudy } from '../features/views/source';
import { ToolRunner } from '../toolkit/tool-runner';
import { FEATURES, listedTools } from './catalogue';
import { Prompts } from './prompts';
import { SystemInfo } from './system-info';

/** The whole server, apart from its transport. */
@Module({})
export class McpModule {
  static with(settings: Settings): DynamicModule {
    // On stdio, stdout belongs to the protocol.
    const logger = LoggerModule.forRoot({
      pinoHttp: [{ level: settings.logLevel, base: null }, pino.destination(2)],
    });
    return {
      module: McpModule,
      imports: [ConfigModule.with(settings), logger, AnkiModule, ...FEATURES],
      providers: [ToolRunner],
      controllers: [
        ...listedTools(settings),
        Prompts,
        SystemInfo,
        ...(offersStudy(settings) ? [StudyPage] : []),
      ],
    };
  }
}
