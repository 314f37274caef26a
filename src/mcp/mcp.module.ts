import { type DynamicModule, Module } from '@nestjs/common';
import { LoggerModule } from 'nestjs-pino';
import pino from 'pino';
import { AnkiModule } from '../anki';
import { ConfigModule } from '../config/config.module';
import type { Settings } from '../config/settings';
import { offersStudy, StudyPage } from '../features/views';
import { JournalModule } from '../journal';
import { ToolkitModule } from '../toolkit';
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
      imports: [ConfigModule.with(settings), logger, AnkiModule, JournalModule, ToolkitModule, ...FEATURES],
      controllers: [
        ...listedTools(settings),
        Prompts,
        SystemInfo,
        ...(offersStudy(settings) ? [StudyPage] : []),
      ],
    };
  }
}
