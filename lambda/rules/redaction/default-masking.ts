import type { Config } from '../../config/schema.ts';
import type { LogEvent } from '../../events/event.ts';
import { specimens } from '../../events/specimens.ts';
import type { Passage } from '../actions/action.ts';
import { EventRedaction } from './event-redaction.ts';
import { EventSieve } from './event-sieve.ts';
import { defaultPolicy, type Policy } from './policy.ts';

/** The last step for every event: masks credentials, along with whatever its rules asked to hide. */
export class DefaultMasking {
  /** One, or none if masking is off. */
  private readonly policies: readonly Policy[];
  private readonly sieve: EventSieve | undefined;

  constructor(settings: Config['redaction']) {
    const policy = defaultPolicy(settings);
    this.policies = policy ? [policy] : [];
    this.sieve = policy && new EventSieve(policy);
  }

  /** For an event that matched no rule. */
  finishUntouched(event: LogEvent): void {
    if (this.sieve === undefined || !this.sieve.suspects(event)) return;
    const redaction = new EventRedaction(event);
    specimens.redaction = redaction;
    redaction.finish(this.policies);
  }

  finish(passage: Passage): void {
    if (passage.hasRedaction) passage.redaction.finish([...passage.policies, ...this.policies]);
    else this.finishUntouched(passage.event);
  }

  hideFields(passage: Passage): void {
    if (this.sieve?.suspects(passage.event)) for (const policy of this.policies) passage.redaction.hideFields(policy);
  }
}
