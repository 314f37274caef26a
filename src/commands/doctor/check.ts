export interface Check {
  name: string;
  /** Only a problem makes the command fail. */
  status: 'ok' | 'remark' | 'problem';
  /** What was found and, unless all is well, what to do. */
  detail: string;
}

export const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
export const remark = (name: string, detail: string): Check => ({ name, status: 'remark', detail });
export const problem = (name: string, detail: string): Check => ({ name, status: 'problem', detail });
