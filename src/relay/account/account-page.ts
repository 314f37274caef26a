import { html, type Html, page } from '../auth/html';
import { alert, clientName, destinationOf, status } from '../auth/pages';
import type { Whereabouts } from '../link';
import { ACCOUNT_PATH } from '../public-url';
import { MIN_PASSWORD_LENGTH } from '../state/accounts';
import type { Connection } from '../state/connections';
import { now } from '../state/values';

const DONE = {
  ended: 'That connection has ended.',
  password: 'Your password is changed. Log your computer in again, and connect your assistants again.',
};
export type Done = keyof typeof DONE;

export interface AccountView {
  email: string;
  endpoint: string;
  tunnelUrl: string;
  tunnel: Whereabouts | 'unknown' | undefined;
  assistants: Connection[];
  computers: Connection[];
  cameFromOtherAccount: boolean;
  passwordStamp: string;
  token: string;
  done?: string;
  problem?: string;
}

export function accountPage(view: AccountView): string {
  const { email, endpoint, assistants, computers, done = '', problem } = view;
  const otherAccount = "The address that you opened is another account's. To see that one, log out first.";
  return page(
    'Your account',
    html`${form(
        view,
        'log-out',
        html`<p class="row">
          <span>Logged in as <strong>${email}</strong></span> <button>Log out</button>
        </p>`,
      )}
      ${alert(problem ?? (view.cameFromOtherAccount ? otherAccount : undefined))}
      ${status(Object.hasOwn(DONE, done) ? DONE[done as Done] : undefined)} ${presence(view)}
      <h2>Assistants</h2>
      ${list(assistants.map((each) => assistant(view, each)))}
      <p>To connect one, give it this address: <code>${endpoint}</code></p>
      <h2>Computers</h2>
      ${list(computers.map((each) => computer(view, each)))}
      <h2>Password</h2>
      ${passwordForm(view)}`,
  );
}

function presence({ tunnel, tunnelUrl, assistants }: AccountView): Html {
  if (tunnel === 'unknown') {
    return html`<p class="presence">The relay cannot tell right now whether your computer is online.</p>`;
  }
  if (!tunnel) {
    return html`<p class="presence">
      <strong>Your computer is offline.</strong> Wake it, and run <code>ankimcp --tunnel ${tunnelUrl}</code>
    </p>`;
  }
  const isTooOld = !tunnel.limitsCalls && assistants.some(({ studyingOnly }) => studyingOnly);
  return html`<p class="presence online">
    <strong>Your computer is online.</strong>
    ${isTooOld ? 'Update ankimcp on it: until then, assistants that may only study cannot reach it.' : ''}
  </p>`;
}

function assistant(view: AccountView, connection: Connection): Html {
  const { name, clientId, redirectUri, studyingOnly } = connection;
  const access = studyingOnly ? 'Study only' : 'Study and edit';
  const where = redirectUri ? `, at ${destinationOf(redirectUri)}` : '';
  return entry(view, connection, name ?? clientId, [access + where, times(connection)]);
}

function computer(view: AccountView, connection: Connection): Html {
  const isOnline = view.tunnel !== 'unknown' && view.tunnel?.grantId === connection.id;
  const line = isOnline ? `Online now. Added ${ago(connection.createdAt)}.` : times(connection);
  return entry(view, connection, connection.name ?? 'A computer', [line]);
}

function times({ createdAt, usedAt }: Connection): string {
  const use = usedAt === undefined ? 'Not used yet' : `Last used ${ago(usedAt)}`;
  return `${use}. Added ${ago(createdAt)}.`;
}

function entry(view: AccountView, { id }: Connection, name: string, lines: string[]): Html {
  const content = html`<input type="hidden" name="connection" value="${id}" />
    <div class="row">
      <div id="about-${id}">${clientName(name)} ${lines.map((line) => html`<small>${line}</small>`)}</div>
      <button aria-describedby="about-${id}">Disconnect</button>
    </div>`;
  return html`<li>${form(view, 'end', content)}</li>`;
}

function list(entries: Html[]): Html {
  return entries.length > 0
    ? html`<ul>
        ${entries}
      </ul>`
    : html`<p>None is connected.</p>`;
}

function passwordForm(view: AccountView): Html {
  const newPassword = (name: string, label: string): Html =>
    html`<label for="${name}">${label}</label>
      <input
        id="${name}"
        name="${name}"
        type="password"
        autocomplete="new-password"
        minlength="${String(MIN_PASSWORD_LENGTH)}"
        required
      />`;
  const content = html`<p>Changing it disconnects every assistant and computer.</p>
    <input type="hidden" name="stamp" value="${view.passwordStamp}" />
    <input hidden name="email" autocomplete="username" value="${view.email}" />
    <label for="current">Current password</label>
    <input id="current" name="current" type="password" autocomplete="current-password" required />
    ${newPassword('new', `New password (${MIN_PASSWORD_LENGTH} characters or more)`)}
    ${newPassword('again', 'The same again')}
    <button>Change password</button>`;
  return form(view, 'password', content);
}

function form({ token }: AccountView, action: string, content: Html): Html {
  return html`<form method="post" action="${ACCOUNT_PATH}">
    <input type="hidden" name="token" value="${token}" />
    <input type="hidden" name="action" value="${action}" />
    ${content}
  </form>`;
}

const UNITS = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** A span of time needs no time zone. */
function ago(time: number): string {
  const seconds = now() - time;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit
    ? new Intl.RelativeTimeFormat('en').format(-Math.floor(seconds / unit[1]), unit[0])
    : 'just now';
}
