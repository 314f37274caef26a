import type { Front } from './front';

export type Target = 'connect' | 'engine' | 'addon' | 'desktop' | 'store';
export type Addon = 'old' | 'oct' | 'nov';
export type Params = Record<string, any>;

export interface Envelope {
  result: any;
  error: string | null;
}

export interface AnkiOptions {
  target?: Target;
  /** Such as `de_DE`. It fixes the stock names of a new collection. */
  language?: string;
  /** Such as `Pacific/Auckland`. */
  timeZone?: string;
  /** A collection file to start from. It is copied, with its media folder. */
  collection?: string;
  /** The add-on release that the `connect` target imitates. */
  addon?: Addon;
  /** The key that the add-on demands. It is not put into `env`. */
  apiKey?: string;
}

export interface TestAnki {
  /** The variables that point a server at this Anki. */
  env: Record<string, string>;
  /** Runs an action, past the front and its faults. Throws Anki's error. */
  call<T = any>(action: string, params?: Params): Promise<T>;
  /** Runs Python with `col` in scope (on the desktop also `mw`) and returns its variable `result`. */
  python<T = any>(code: string): Promise<T>;
  /** Only on the `connect` target; elsewhere, reading it throws. */
  readonly front: Front;
  stop(): Promise<void>;
}

/** A running Anki, before the parts that all targets share are added. */
export interface Backend {
  env: Record<string, string>;
  call(action: string, params?: Params): Promise<any>;
  python(code: string): Promise<any>;
  front?: Front;
  stop(): Promise<void>;
}
