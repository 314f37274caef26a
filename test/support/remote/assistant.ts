import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import type { Page } from 'playwright-core';
import { connectClient } from '../client';
import { PASSWORD } from './flows';

export async function logInOn(page: Page, email: string, password = PASSWORD) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByLabel('Password').press('Enter');
}

/** Connects as a hosted assistant does: the SDK discovers and registers, and `consent` drives the browser. */
export async function connectAssistant(
  endpoint: string,
  clientName: string,
  consent: (link: string) => Promise<void>,
  clientOptions?: Parameters<typeof connectClient>[1],
) {
  const site = createServer((_request, response) => response.end('Connected'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const redirectUrl = `http://127.0.0.1:${(site.address() as AddressInfo).port}/callback`;
  const redirected = once(site, 'request');

  const saved: Record<string, any> = {};
  const authProvider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: clientName,
      redirect_uris: [redirectUrl],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    redirectToAuthorization: (link) => void (saved.link = link.href),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });

  try {
    const first = transport();
    const refusal = await connectClient(first).catch((error) => error);
    if (!(refusal instanceof UnauthorizedError))
      throw new Error('No login was asked for', { cause: refusal });
    await consent(saved.link);
    const [request] = await redirected;
    await first.finishAuth(new URL(request.url, redirectUrl).searchParams);
  } finally {
    site.close();
  }
  return { ...(await connectClient(transport(), clientOptions)), saved };
}
