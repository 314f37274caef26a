import type { INestMicroservice } from '@nestjs/common';
import { once } from 'es-toolkit';
import type { Settings } from '../config/settings';
import { startApplication } from './application';
import { makeCatalogue } from './catalogue';
import { serverFactory, type Transport } from './protocol';

export interface RunningServer {
  app: INestMicroservice;
  /** Lets the calls under way finish, then closes the transport and every service. */
  stop(): Promise<void>;
}

const catalogue = once(makeCatalogue);

/** Loads the application at once, as suits a server that runs for days. */
export async function startServer(settings: Settings, transport: Transport): Promise<RunningServer> {
  const application = await startApplication(settings);
  const stop = (): Promise<void> => application.stop(() => transport.close());
  try {
    await transport.start(serverFactory(settings, await catalogue(), () => Promise.resolve(application)));
  } catch (error) {
    await stop();
    throw error;
  }
  return { app: application.app, stop };
}
