import { encode } from 'gpt-tokenizer/encoding/o200k_base';

export const tokensOf = (value: unknown) => encode(JSON.stringify(value)).length;
