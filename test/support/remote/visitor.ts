import { DomUtils, parseDocument } from 'htmlparser2';

export interface Visit {
  url: URL;
  status: number;
  headers: Headers;
  html: string;
}

/** Just enough of a browser for the relay's forms. It stops at a redirect that leaves the relay. */
export class Visitor {
  private readonly cookies = new Map<string, string>();

  constructor(private readonly origin: string) {}

  async open(address: string | URL, form?: URLSearchParams): Promise<Visit> {
    const url = new URL(address, this.origin);
    const cookie = [...this.cookies].map(([name, value]) => `${name}=${value}`).join('; ');
    const response = await fetch(url, {
      method: form ? 'POST' : 'GET',
      body: form,
      headers: { cookie, accept: 'text/html' },
      redirect: 'manual',
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      this.cookies.set(name!, value!);
    }
    const visit = { url, status: response.status, headers: response.headers, html: await response.text() };
    const location = response.headers.get('location');
    if (location) {
      const next = new URL(location, url);
      return next.origin === this.origin ? this.open(next) : { ...visit, url: next };
    }
    return visit.html.includes('forms[0].submit()') ? this.submit(visit) : visit;
  }

  submit(visit: Visit, fields: Record<string, string> = {}) {
    const [form] = DomUtils.getElementsByTagName('form', parseDocument(visit.html));
    if (!form) throw new Error(`No form at ${visit.url}: ${visit.html}`);
    const inputs = DomUtils.getElementsByTagName('input', form);
    const values = Object.fromEntries(inputs.map(({ attribs }) => [attribs.name, attribs.value ?? '']));
    const action = new URL(form.attribs.action ?? '', visit.url);
    return this.open(action, new URLSearchParams({ ...values, ...fields }));
  }
}
