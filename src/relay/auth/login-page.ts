import { html, type Html, page } from './html';
import { alert, type App, appCalled, destinationOf, status } from './pages';

/** What a login is for. */
export type Purpose =
  | { for: 'account'; token: string }
  | { for: 'computer'; userCode: string | undefined }
  | { for: 'assistant'; app: App; namesAccount: boolean };

interface Outcome {
  email?: string;
  problem?: string;
  notice?: string;
}

export function loginPage(purpose: Purpose, { email = '', problem, notice }: Outcome): string {
  // The account page has nothing to cancel.
  const rest =
    purpose.for === 'account'
      ? html`<input type="hidden" name="token" value="${purpose.token}" />
          <input type="hidden" name="action" value="log-in" />`
      : html`<button name="decision" value="deny" formnovalidate>Cancel</button>`;
  return page(
    'Log in',
    html`${alert(problem)} ${status(notice)}
      <p>${reason(purpose)}</p>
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
        ${rest}
      </form>
      <p>Whoever runs this relay can give you an account, or a new password.</p>`,
  );
}

function reason(purpose: Purpose): Html {
  switch (purpose.for) {
    case 'account':
      return html`This opens your account page, which shows your assistants and computers.`;
    case 'computer': {
      // In halves, as the computer prints it.
      const code = purpose.userCode?.replace(/^(\w{4})(?=\w)/, '$1-');
      const which = code ? html`the code <strong>${code}</strong>` : html`the code that you confirmed`;
      return html`This connects the computer that shows ${which}. It will answer your assistant's requests.`;
    }
    case 'assistant':
      return html`${appCalled(purpose.app)}, at <strong>${destinationOf(purpose.app.redirectUri)}</strong>,
        asks to use your cards. You choose what it may do in the next step.
        ${purpose.namesAccount ? 'Use the account whose address you gave it.' : ''}`;
  }
}
