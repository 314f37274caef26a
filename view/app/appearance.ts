import { effect, signal } from '@preact/signals';
import type { Appearance } from '../hosts/host';

/** The host sets it. */
export const appearance = signal<Appearance>({ dark: false });

effect(() => void (document.documentElement.dataset.theme = appearance.value.dark ? 'dark' : 'light'));

/** Whether the app has a browser's tab to itself, and is not in a chat. */
export const inOwnTab = window.parent === window && location.pathname.endsWith('/study');
