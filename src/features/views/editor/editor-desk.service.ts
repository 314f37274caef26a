import { Injectable } from '@nestjs/common';
import type { Pace } from '../../../toolkit';
import type { EditorRequest } from './protocol';

@Injectable()
export class EditorDesk {
  serve(request: EditorRequest, pace: Pace): Promise<object> {
    return Promise.resolve({ request, pace });
  }
}
