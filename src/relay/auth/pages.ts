import { ACCOUNT_PATH } from '../public-url';
import { html, type Html, page } from './html';

const MAX_NAME_LENGTH = 80;

export const alert = (problem: string | undefined): Html =>
  problem ? html`<p role="alert">${problem}</p>` : html``;

export const status = (notice: string | undefined): Html =>
  notice ? html`<p role="status">${notice}</p>` : html``;

/** A name that a client chose. It cannot fill the page, or turn the text around it. */
export const clientName = (name: string): Html =>
  html`<strong><bdi>${name.slice(0, MAX_NAME_LENGTH)}</bdi></strong>`;

export function destinationOf(redirectUri: string): string {
  const { protocol, host } = new URL(redirectUri);
  return protocol === 'https:' ? host : `a program on your device (${protocol}//${host})`;
}

const accountLink = html`<a href="${ACCOUNT_PATH}">your account page</a>`;

export function homePage(tunnelUrl: string): string {
  return page(
    'Reach your flashcards from an assistant',
    html`<p>If you have an account here, run this on the computer that has your cards:</p>
      <p><code>ankimcp --tunnel ${tunnelUrl}</code></p>
      <p>See what is connected on ${accountLink}.</p>`,
  );
}

/** An assistant that asks for access. */
export interface App {
  name: string | undefined;
  redirectUri: string;
}

export const appCalled = ({ name }: App): Html =>
  name ? html`An app that calls itself ${clientName(name)}` : html`An app that gives no name`;

export interface ConsentRequest {
  app: App;
  email: string;
  /** How another account could be used: by logging in to it, by its address, or not, as there is none. */
  otherAccount: 'by-login' | 'by-address' | 'none';
}

const OTHER_ACCOUNT = {
  'by-login': html`<a href="?switch">Use another account</a>`,
  'by-address': html`The app has this account's address. For a different account, deny this and give the app
  that one's address.`,
  none: html``,
};

export function consentPage({ app, email, otherAccount }: ConsentRequest): string {
  return page(
    'Allow access to your flashcards?',
    html`<p>Logged in as <strong>${email}</strong>. ${OTHER_ACCOUNT[otherAccount]}</p>
      <p>${appCalled(app)} wants to use your cards.</p>
      <form method="post">
        <fieldset>
          <legend>What may it do?</legend>
          <label class="choice">
            <input type="radio" name="access" value="all" checked />
            <span>Study and edit <small>Also add, change and delete cards.</small></span>
          </label>
          <label class="choice">
            <input type="radio" name="access" value="study" />
            <span>Study only <small>Read, rate, suspend and sync cards.</small></span>
          </label>
        </fieldset>
        <p>
          Access goes to <strong>${destinationOf(app.redirectUri)}</strong>. Allow it only if you just asked
          to connect there. If this app is connected already, this choice replaces the earlier one.
        </p>
        <button name="decision" value="allow">Allow</button>
        <button name="decision" value="deny">Deny</button>
      </form>`,
  );
}

export function answeredPage(): string {
  return page(
    'You have allowed this already',
    html`<p>Go back to your assistant. If it is not connected, start again there.</p>
      <p>See what is connected on ${accountLink}.</p>`,
  );
}

export function codeEntryPage(problem?: string): string {
  return page(
    'Connect your computer',
    html`${alert(problem)}
      <form method="get" action="/device">
        <label for="code">The code that ankimcp shows</label>
        <input id="code" name="user_code" autocomplete="off" autocapitalize="characters" required autofocus />
        <button>Continue</button>
      </form>`,
  );
}

export function staleCodePage(userCode: string): string {
  return page(
    'Your computer is still waiting',
    html`<p>
        That page was out of date, as when its link is opened twice. Your browser must also accept cookies.
      </p>
      <form method="get" action="/device">
        <input type="hidden" name="user_code" value="${userCode}" />
        <button>Go on</button>
      </form>`,
  );
}

export function codeConfirmPage(xsrf: string, userCode: string): string {
  return page(
    'Is this the code on your computer?',
    html`<p class="code">${userCode}</p>
      <p>
        Go on only if ankimcp shows it to you right now. That computer will answer your assistant's requests.
      </p>
      <form method="post" action="/device">
        <input type="hidden" name="xsrf" value="${xsrf}" />
        <input type="hidden" name="user_code" value="${userCode}" />
        <button name="confirm" value="yes">Yes, continue</button>
        <button name="abort" value="yes">No, cancel</button>
      </form>`,
  );
}

export function connectedPage(email?: string): string {
  return page(
    'Your computer is logged in',
    html`<p>
        ${email ? `It uses the account ${email}.` : 'This code has done its work.'} You can close this page.
      </p>
      <p>See what is connected on ${accountLink}.</p>`,
  );
}

export function errorPage(problem: string): string {
  return page(
    'That did not work',
    html`${alert(problem)}
      <p>Go back to where you started and try again, or open ${accountLink}.</p>`,
  );
}

/** `endpoint` is the one that the address began with, if any. */
export function notFoundPage(endpoint: string | undefined): string {
  const advice = endpoint
    ? html`<p>
        If it is meant for an assistant, give it exactly this, with nothing after it: <code>${endpoint}</code>
      </p>`
    : html``;
  return page(
    'There is no page at this address',
    html`${advice}
      <p>
        See your address and what is connected on ${accountLink}, or
        <a href="/">how to connect a computer</a>.
      </p>`,
  );
}
