import { type DynamicModule, Module } from '@nestjs/common';
import { LoggerModule } from 'nestjs-pino';
import { CollectionsModule } from '../collection';
import { ConfigModule } from '../config/config.module';
import type { Settings } from '../config/settings';
import { JournalModule } from '../journal';
import { controllerOf, ListedTools, ToolkitModule } from '../toolkit';
import { allTools, FEATURES } from './catalogue';
import { chosenOf, offersSource } from './listing';

/** The tools that the settings ask for, and every service. */
@Module({})
export class McpModule {
  static with(settings: Settings): DynamicModule {
    // On stdio, stdout belongs to the protocol. Claude Desktop's own Node logs only what goes through this call.
    const toStderr = { write: (line: string) => void process.stderr.write(line) };
    const logger = LoggerModule.forRoot({ pinoHttp: [{ level: settings.logLevel, base: null }, toStderr] });
    const tools = chosenOf(allTools(), settings).map((tool) => ({ ...tool, definition: tool }));
    return {
      module: McpModule,
      global: true,
      imports: [
        ConfigModule.with(settings),
        logger,
        CollectionsModule,
        JournalModule,
        ToolkitModule,
        ...FEATURES,
      ],
      providers: [
        ...tools.map(({ type }) => type),
        { provide: ListedTools, useValue: new ListedTools(tools, settings) },
      ],
      exports: [ListedTools],
      controllers: tools.map((tool) => controllerOf(tool, offersSource(tool))),
    };
  }
}
