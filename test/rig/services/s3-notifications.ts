import { bucketArn } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { REGION } from '../environment.ts';
import { AwsError } from '../gateway/protocols.ts';
import { matchesWildcard } from '../iam/conditions.ts';
import type { ServicePrincipal } from '../iam/policy.ts';
import { parseNotificationConfigXml } from './fauxqs.ts';

interface Rule {
  /** A queue or a topic. */
  readonly target: string;
  readonly events: readonly string[];
  readonly prefix: string;
  readonly suffix: string;
}

interface Configuration {
  readonly xml: string;
  readonly rules: readonly Rule[];
  readonly eventBridge: boolean;
}

interface CreatedObject {
  readonly bucket: string;
  readonly key: string;
  readonly eventName: string;
  readonly size: number;
  readonly etag: string;
}

/** Keys in notifications and in their filters are form-encoded, except for slashes. */
function encodeKey(key: string): string {
  return encodeURIComponent(key).replaceAll('%2F', '/').replaceAll('%20', '+');
}

function decodeKey(text = ''): string {
  return decodeURIComponent(text.replaceAll('+', ' '));
}

export class BucketNotifications {
  readonly #cloud: Cloud;
  readonly #configurations = new Map<string, Configuration>();
  #sequence = 0;

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  get(bucket: string): Configuration {
    return this.#configurations.get(bucket) ?? parse('<NotificationConfiguration/>');
  }

  /** Replaces the whole configuration. Like S3, it refuses rules that overlap and targets that refuse its test event. */
  put(bucket: string, xml: string): void {
    const configuration = parse(xml);
    const { rules } = configuration;
    if (rules.some((rule, index) => rules.slice(0, index).some((other) => overlap(rule, other)))) {
      throw new AwsError(
        'InvalidArgument',
        'Configurations overlap. Configurations on the same bucket cannot share a common event type.',
      );
    }
    const body = JSON.stringify({ Service: 'Amazon S3', Event: 's3:TestEvent', Time: this.#time(), Bucket: bucket });
    for (const target of new Set(rules.map((rule) => rule.target))) {
      if (!this.#cloud.deliver(this.#principal(bucket), target, { body })) {
        throw new AwsError('InvalidArgument', 'Unable to validate the following destination configurations');
      }
    }
    this.#configurations.set(bucket, configuration);
  }

  announce({ bucket, key, eventName, size, etag }: CreatedObject): void {
    const { rules, eventBridge } = this.get(bucket);
    const principal = this.#principal(bucket);
    const sequencer = (++this.#sequence).toString(16).toUpperCase().padStart(18, '0');
    const s3 = {
      s3SchemaVersion: '1.0',
      bucket: { name: bucket, arn: bucketArn(bucket) },
      object: { key: encodeKey(key), size, eTag: etag, sequencer },
    };
    const record = {
      eventVersion: '2.1',
      eventSource: 'aws:s3',
      awsRegion: REGION,
      eventTime: this.#time(),
      eventName,
      s3,
    };
    for (const { target, events, prefix, suffix } of rules) {
      const wanted = events.some((pattern) => matchesWildcard(pattern, `s3:${eventName}`));
      if (wanted && key.startsWith(prefix) && key.endsWith(suffix)) {
        this.#cloud.deliver(principal, target, { body: JSON.stringify({ Records: [record] }) });
      }
    }
    if (!eventBridge) return;
    this.#cloud.events.emit(principal.account, {
      source: 'aws.s3',
      'detail-type': 'Object Created',
      resources: [bucketArn(bucket)],
      detail: { version: '0', bucket: { name: bucket }, object: { key, size, etag, sequencer }, reason: 'PutObject' },
    });
  }

  #principal(bucket: string): ServicePrincipal {
    const sourceArn = bucketArn(bucket);
    return { service: 's3.amazonaws.com', sourceArn, account: this.#cloud.iam.owners.get(sourceArn) ?? '' };
  }

  #time(): string {
    return new Date(this.#cloud.clock.now()).toISOString();
  }
}

function parse(xml: string): Configuration {
  const { queueConfigurations, topicConfigurations } = parseNotificationConfigXml(xml);
  const rules = [...queueConfigurations, ...topicConfigurations].map(({ arn, events, filterRules }) => {
    const filter = (name: string): string => decodeKey(filterRules.find((rule) => rule.name === name)?.value);
    return { target: arn, events, prefix: filter('prefix'), suffix: filter('suffix') };
  });
  // S3 gives these names back capitalized, however they were written.
  const asReturned = xml.replaceAll('<Name>prefix<', '<Name>Prefix<').replaceAll('<Name>suffix<', '<Name>Suffix<');
  return { xml: asReturned, rules, eventBridge: xml.includes('<EventBridgeConfiguration') };
}

function overlap(one: Rule, other: Rule): boolean {
  const either = (test: (a: Rule, b: Rule) => boolean): boolean => test(one, other) || test(other, one);
  return (
    either((a, b) => a.events.some((pattern) => b.events.some((event) => matchesWildcard(pattern, event)))) &&
    either((a, b) => a.prefix.startsWith(b.prefix)) &&
    either((a, b) => a.suffix.endsWith(b.suffix))
  );
}
