import { buildApp } from 'fauxqs';
// `buildApp` takes its stores as an option, but the package does not export their classes.
import { S3Store } from '../../../node_modules/fauxqs/dist/s3/s3Store.js';
import { SnsStore } from '../../../node_modules/fauxqs/dist/sns/snsStore.js';
import { SqsStore } from '../../../node_modules/fauxqs/dist/sqs/sqsStore.js';

export { parseNotificationConfigXml } from '../../../node_modules/fauxqs/dist/s3/notifications.js';
export type { SqsQueue } from '../../../node_modules/fauxqs/dist/sqs/sqsStore.js';
export type { MessageAttributeValue, SqsMessage } from '../../../node_modules/fauxqs/dist/sqs/sqsTypes.js';
export { SqsStore };

export interface Fauxqs {
  readonly app: ReturnType<typeof buildApp>;
  readonly sqsStore: SqsStore;
  readonly s3Store: S3Store;
}

/** It listens on no port: the gateway hands it the requests that IAM allows. */
export async function loadFauxqs(seed: number): Promise<Fauxqs> {
  const stores = { sqsStore: new SqsStore(), snsStore: new SnsStore(), s3Store: new S3Store() };
  const app = buildApp({ logger: false, stores, ordering: { seed } });
  await app.ready();
  return { app, ...stores };
}
