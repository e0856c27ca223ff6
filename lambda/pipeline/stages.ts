import type { Carrier, Dispatcher } from '../bulk/dispatcher.ts';
import type { Placement } from '../indices/placement.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { Shipment } from './shipment.ts';

/** The parts that differ between the consumer, `ship` and `preview`. They last as long as the process. */
export interface Stages {
  readonly rules: RuleSet;
  readonly placement: Placement;
  readonly carrier: Carrier;
}

/** What reading one job needs. */
export interface Reading {
  readonly stages: Stages;
  readonly dispatcher: Dispatcher;
  readonly shipment: Shipment;
  /** Whether to stop at the next chance: time is up, or what is read could not be delivered. */
  shouldStop(): boolean;
}
