type Kind = 'framer' | 'payload' | 'conveyor' | 'cursor' | 'events' | 'passage' | 'redaction' | 'consignor';

/**
 * A full collection that finds no object of a class forgets its layout, and V8 then throws away all code compiled for
 * it, which can cost a third of the CPU. So one of each short-lived kind that the pipeline makes is kept alive here.
 */
export const specimens: Partial<Record<Kind, object>> = {};
