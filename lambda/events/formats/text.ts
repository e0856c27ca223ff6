import type { Format } from '../format.ts';
import { readWords } from '../payload.ts';

/** The whole line as the message. It takes anything, so it is never detected: it is forced, or what remains. */
export const text: Format = { name: 'text', freeText: true, line: { gate: /^/, parse: readWords } };
