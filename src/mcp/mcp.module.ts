import { type DynamicModule, Module } from '@nestjs/common';
import { LoggerModule } from 'nestjs-pino';
import pino from 'pino';
import { CollectionsModule } from '../collection';
import { ConfigModule } from '../config/config.module';
import type { Settings } from '../config/settings';
import { JournalModule } from '../journal';
import { controllerOf, pageResources, ToolkitModule } from '../toolkit';
import { FEATURES, listedTools } from './catalogue';
import { PROMPTS } from './prompts';
import { SystemInfo } from './system-info';

/** The whole server, apart from its transport. */
@Module({})
export class McpModule {
  static with(settings: Settings): DynamicModule {
    // On stdio, stdout belongs to the protocol.
    const logger = LoggerModule.forRoot({
      pinoHttp: [{ level: settings.logLevel, base: null }, pino.destination(2)],
    });
    const tools = listedTools(settings);
    return {
      module: McpModule,
      imports: [
        ConfigModule.with(settings),
        logger,
        CollectionsModule,
        JournalModule,
        ToolkitModule,
        ...FEATURES,
      ],
      providers: tools.map(({ type }) => type),
      controllers: [
        ...tools.map(controllerOf),
        ...PROMPTS,
        SystemInfo,
        ...pageResources(tools.map(({ definition }) => definition)),
      ],
    };
  }
}
