import { useEffect, useState } from 'preact/hooks';

export const inOwnTab = (): boolean => document.documentElement.classList.contains('own-tab');
const pageInAddress = (): string => (inOwnTab() ? location.hash.slice(1) : '');

/** The name of the page that is open. In a tab it is in the address, so that Back and a reload work. */
export function usePage(first?: string): [name: string, go: (name: string) => void] {
  const [name, setName] = useState(first ?? pageInAddress);
  useEffect(() => {
    const follow = (): void => setName(pageInAddress());
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);

  const go = (next: string): void => {
    if (inOwnTab() && next !== name) history.pushState(null, '', next ? `#${next}` : location.pathname);
    setName(next);
  };
  return [name, go];
}
