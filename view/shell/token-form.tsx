import type { VNode } from 'preact';
import { host, tokenNeeded } from '../app/client';

export function TokenForm(): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    host.setToken?.(new FormData(event.target as HTMLFormElement).get('token') as string);
    tokenNeeded.value = undefined;
  };
  return (
    <form class="panel centred" onSubmit={submit}>
      <h1>This server is locked</h1>
      <label class="quiet" for="token">
        Enter the value of MCP_AUTH_TOKEN. It is kept until you close this tab.
      </label>
      <input
        pattern="[ -~]+"
        title="ASCII characters only"
        id="token"
        name="token"
        type="password"
        autocomplete="current-password"
        required
        autofocus
      />
      {tokenNeeded.value && (
        <p class="problem" role="alert">
          {tokenNeeded.value}
        </p>
      )}
      <button class="primary">Unlock</button>
    </form>
  );
}
