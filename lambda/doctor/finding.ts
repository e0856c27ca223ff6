/** The outcome of one check. A warning is something that works less well, or that could not be checked. */
export interface Finding {
  readonly check: string;
  readonly verdict: 'ok' | 'warn' | 'fail';
  readonly detail: string;
  readonly fix?: string;
}

/** What `logferry doctor` sends to a consumer, which then runs the checks with its own role and network. */
export const DOCTOR_EVENT = { logferry: 'doctor' } as const;

export type Result = Omit<Finding, 'check'>;

/** Runs a check. One that does not apply gives no finding, and one that throws says why it was not made. */
export async function attempt(check: string, run: () => Promise<Result | undefined>): Promise<Finding[]> {
  const result = await run().catch(
    ({ message, name }: Error): Result => ({ verdict: 'warn', detail: `not checked: ${message || name}` }),
  );
  return result ? [{ check, ...result }] : [];
}
