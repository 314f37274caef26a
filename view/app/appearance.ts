import { effect, signal } from '@preact/signals';
import type { Appearance } from '../hosts/host';

/** The host sets it. */
export const appearance = signal<Appearance>({ dark: false });

effect(() => void (document.documentElement.dataset.theme = appearance.value.dark ? 'dark' : 'light'));

/** Whether the app has a browser's tab to itself, and is not in a chat. */
export const inOwnTab = window.parent === window && location.pathname.endsWith('/study');

const wide = matchMedia('(min-width: 1100px)');

/** Whether there is room for two things side by side. */
export const isWide = signal(wide.matches);
wide.addEventListener('change', () => (isWide.value = wide.matches));
