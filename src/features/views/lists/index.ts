import { ListDesk } from './list-desk.service';

export { ListDesk };
export const LIST_SERVICES = [ListDesk];
