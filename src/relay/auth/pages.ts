import { html, type Html, page } from './html';

const MAX_NAME_LENGTH = 80;

const alert = (problem: string | undefined): Html =>
  problem ? html`<p role="alert">${problem}</p>` : html``;

export function homePage(tunnelUrl: string): string {
  return page(
    'Reach your flashcards from an assistant',
    html`<p>If you have an account here, run this on the computer that has your cards:</p>
      <p><code>ankimcp --tunnel ${tunnelUrl}</code></p>`,
  );
}

export function loginPage(email = '', problem?: string): string {
  return page(
    'Log in',
    html`${alert(problem)}
      <form method="post">
        <label for="email">Email</label>
        <input
          id="email"
          name="email"
          value="${email}"
          inputmode="email"
          autocomplete="username"
          required
          autofocus
        />
        <label for="password">Password</label>
        <input id="password" name="password" type="password" autocomplete="current-password" required />
        <button>Log in</button>
        <button name="decision" value="deny" formnovalidate>Cancel</button>
      </form>
      <p>Accounts and passwords are set by whoever runs this relay.</p>`,
  );
}

export interface ConsentRequest {
  clientName: string;
  redirectUri: string;
  email: string;
}

export function consentPage({ clientName, redirectUri, email }: ConsentRequest): string {
  const { protocol, host } = new URL(redirectUri);
  const destination = protocol === 'https:' ? host : `a program on this device (${protocol}//${host})`;
  return page(
    'Allow access to your flashcards?',
    html`<p>
        An app that calls itself <strong><bdi>${clientName.slice(0, MAX_NAME_LENGTH)}</bdi></strong> wants to
        read, add, change and delete the cards of <strong>${email}</strong>.
      </p>
      <p>Access goes to <strong>${destination}</strong>. Allow it only if you just asked to connect there.</p>
      <form method="post">
        <button name="decision" value="allow">Allow</button>
        <button name="decision" value="deny">Deny</button>
      </form>`,
  );
}

export function codeEntryPage(xsrf: string, problem?: string): string {
  return page(
    'Connect your computer',
    html`${alert(problem)}
      <form method="post" action="/device">
        <input type="hidden" name="xsrf" value="${xsrf}" />
        <label for="code">The code that ankimcp shows</label>
        <input id="code" name="user_code" autocomplete="off" autocapitalize="characters" required autofocus />
        <button>Continue</button>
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

export function connectedPage(email: string): string {
  return page(
    'Your computer is logged in',
    html`<p>It uses the account ${email}. You can close this page.</p>`,
  );
}

export function errorPage(problem: string): string {
  return page(
    'That did not work',
    html`${alert(problem)}
      <p>Go back to where you started and try again.</p>`,
  );
}
