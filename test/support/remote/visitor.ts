import { DomUtils, parseDocument } from 'htmlparser2';

export interface Visit {
  url: URL;
  status: number;
  headers: Headers;
  html: string;
  /** What was posted, if this page is the response to it. */
  form?: URLSearchParams;
}

export function textOf({ html }: Visit) {
  const spaced = parseDocument(html.replaceAll('<small>', ' <small>'));
  return DomUtils.textContent(DomUtils.getElementsByTagName('main', spaced)).replace(/\s+/g, ' ');
}

/** Just enough of a browser for the relay's forms. It stops at a redirect that leaves the relay. */
export class Visitor {
  constructor(
    private readonly origin: string,
    private readonly cookies = new Map<string, string>(),
  ) {}

  /** The same browser, for a request whose response it will drop. */
  copy() {
    return new Visitor(this.origin, new Map(this.cookies));
  }

  async open(address: string | URL, form?: URLSearchParams, headers = {}): Promise<Visit> {
    const url = new URL(address, this.origin);
    const cookie = [...this.cookies]
      .filter(([key]) => url.pathname.startsWith(key.split(' ')[1]!))
      .map(([key, value]) => `${key.split(' ')[0]}=${value}`)
      .join('; ');
    const response = await fetch(url, {
      method: form ? 'POST' : 'GET',
      body: form,
      headers: { cookie, accept: 'text/html', ...headers },
      redirect: 'manual',
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      const key = `${name} ${/path=([^;]*)/.exec(line)?.[1]}`;
      if (line.includes('expires=Thu, 01 Jan 1970')) this.cookies.delete(key);
      else this.cookies.set(key, value!);
    }
    const visit = {
      url,
      status: response.status,
      headers: response.headers,
      html: await response.text(),
      form,
    };
    const location = response.headers.get('location');
    if (location) {
      const next = new URL(location, url);
      return next.origin === this.origin ? this.open(next) : { ...visit, url: next };
    }
    return visit.html.includes('forms[0].submit()') ? this.submit(visit) : visit;
  }

  reload({ url, form }: Visit) {
    return this.open(url, form);
  }

  /** Sends the first form that has this text. */
  submit(visit: Visit, fields: Record<string, string> = {}, text = '') {
    const forms = DomUtils.getElementsByTagName('form', parseDocument(visit.html));
    const form = forms.find((each) => DomUtils.textContent(each).includes(text));
    if (!form) throw new Error(`No form at ${visit.url}: ${visit.html}`);
    const inputs = DomUtils.getElementsByTagName('input', form).filter(
      ({ attribs }) => attribs.type !== 'radio' || 'checked' in attribs,
    );
    const values = Object.fromEntries(inputs.map(({ attribs }) => [attribs.name, attribs.value ?? '']));
    const action = new URL(form.attribs.action ?? '', visit.url);
    const data = new URLSearchParams({ ...values, ...fields });
    return form.attribs.method === 'get' ? this.open(new URL(`?${data}`, action)) : this.open(action, data);
  }
}
