import type { Settings } from '../config/settings';
import { stopSignal } from '../transports/stop-signal';
import { LoginNeededError } from '../transports/tunnel/credentials';
import { serve } from '../transports/tunnel/serve';
import { login } from './login';
import { complain, say } from './terminal';

/** Runs the tunnel, logging in first if that is needed and somebody is there to do it. */
export async function tunnel(settings: Settings): Promise<void> {
  const stopped = stopSignal();
  let publicUrl: string | undefined;
  const events = {
    onNotice: complain,
    onEstablished(url: string): void {
      say(
        url === publicUrl
          ? 'Connected again.'
          : `The tunnel is open. Give your assistant this address: ${url}`,
      );
      publicUrl = url;
    },
  };

  try {
    await serve(settings, events, stopped);
  } catch (error) {
    const canLogIn = error instanceof LoginNeededError && publicUrl === undefined && process.stdout.isTTY;
    if (!canLogIn) throw error;
    const interrupted = await Promise.race([login(settings).then(() => false), stopped.then(() => true)]);
    if (interrupted) process.exit(1);
    await serve(settings, events, stopped);
  }
}
