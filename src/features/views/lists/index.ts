import { CardList } from './card-list.service';
import { ChangeDetails } from './change-details.service';
import { ListDesk } from './list-desk.service';

export { ListDesk };
export const LIST_SERVICES = [CardList, ChangeDetails, ListDesk];
