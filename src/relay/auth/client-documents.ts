import type { AdapterPayload, Client } from 'oidc-provider';
import { z } from 'zod';
import { messageOf } from '../../errors';
import type { RelayContext } from '../context';
import { LIFETIMES } from '../limits';
import { Records } from '../state/records';

const MAX_UNSAVED = 200;

/** Clients' metadata documents and keys. Some hosts refuse these to some data centres, so a copy is kept. */
export class ClientDocuments {
  private readonly copies: Records;
  /** Anyone can have a document fetched, so one is stored only once its client has been let in with it. */
  private readonly unsaved = new Map<string, object>();

  constructor(private readonly relay: RelayContext) {
    this.copies = new Records(relay.database, 'Document');
  }

  async fetch(url: string): Promise<Response> {
    try {
      const response = await this.relay.fetchDocument(url);
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      // A firewall's challenge or an error may come with a 200 too.
      const document = z.union([
        z.looseObject({ client_id: z.string() }),
        z.looseObject({ keys: z.array(z.unknown()) }),
      ]);
      const { data } = document.safeParse(await response.clone().json());
      if (!data) throw new Error('it names no client and no keys');
      this.remember(url, data);
      return response;
    } catch (error) {
      const copy = await this.copies.find(url);
      const outcome = copy ? 'Its last good copy serves' : 'If that lasts, set RELAY_CLIENT_DOCUMENTS=false';
      this.relay.log.warn({ url }, `Cannot fetch a client's document (${messageOf(error)}). ${outcome}.`);
      if (!copy) throw error;
      return Response.json(copy.document);
    }
  }

  async keep({ clientId, jwksUri }: Client): Promise<void> {
    for (const url of [clientId, jwksUri].flatMap((address) => URL.parse(address ?? '')?.href ?? [])) {
      const document = this.unsaved.get(url);
      if (!document) continue;
      await this.copies.upsert(url, { document } satisfies AdapterPayload, LIFETIMES.grant);
      this.unsaved.delete(url);
    }
  }

  private remember(url: string, document: object): void {
    this.unsaved.delete(url);
    this.unsaved.set(url, document);
    const [oldest = ''] = this.unsaved.keys();
    if (this.unsaved.size > MAX_UNSAVED) this.unsaved.delete(oldest);
  }
}
