import { Injectable } from '@nestjs/common';
import type { ListRequest } from './protocol';

@Injectable()
export class ListDesk {
  serve(request: ListRequest): Promise<object> {
    return Promise.resolve({ request });
  }
}
