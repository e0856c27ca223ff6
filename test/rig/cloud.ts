import type { Server } from 'node:http';
import { DEFAULT_ACCOUNT, serviceOf } from './arn.ts';
import { Clock } from './clock.ts';
import { CloudFormation } from './cloudformation/cloudformation.ts';
import { serveAws } from './gateway/gateway.ts';
import { type Api, AwsError, type Call } from './gateway/protocols.ts';
import { Iam } from './iam/iam.ts';
import type { Principal } from './iam/policy.ts';
import { Lambda } from './lambda/lambda.ts';
import { close } from './loopback.ts';
import { cloudTrailApi } from './services/cloudtrail.ts';
import { CloudWatch } from './services/cloudwatch.ts';
import { Events } from './services/events.ts';
import type { Fauxqs } from './services/fauxqs.ts';
import { Logs } from './services/logs.ts';
import { LogsApi } from './services/logs-api.ts';
import type { Message } from './services/queue.ts';
import { S3 } from './services/s3.ts';
import { Secrets } from './services/secrets.ts';
import { Sns } from './services/sns.ts';
import { Sqs } from './services/sqs.ts';
import { stsApi } from './services/sts.ts';

/** The services of one region, for any number of accounts, behind one loopback endpoint. */
export class Cloud {
  readonly endpoint: string;
  readonly fauxqs: Fauxqs;
  /** What a deployment on AWS would have suffered without a word: denied calls, lost deliveries, and what is not modelled. */
  readonly problems = new Set<string>();
  /** Further variables for every function, such as `NODE_EXTRA_CA_CERTS`. */
  readonly functionEnvironment: Record<string, string> = {};
  /** Runs before each SDK call is served: to watch it, delay it, or fail it with an `AwsError`. */
  beforeCall: ((call: Call) => unknown) | undefined;

  readonly clock: Clock = new Clock();
  readonly iam: Iam = new Iam((problem) => this.report(problem));
  readonly sqs: Sqs = new Sqs(this);
  readonly sns: Sns = new Sns(this);
  readonly s3: S3;
  readonly events: Events = new Events(this);
  readonly secrets: Secrets = new Secrets(this);
  readonly logsApi: LogsApi = new LogsApi(this);
  readonly cloudWatch: CloudWatch = new CloudWatch(this);
  readonly lambda: Lambda = new Lambda(this);
  readonly cloudFormation: CloudFormation = new CloudFormation(this);
  /** By the name that a request is signed for. */
  readonly apis: Map<string, Api>;
  readonly #logs = new Map<string, Logs>();
  readonly #server: Server;

  constructor(server: Server, port: number, fauxqs: Fauxqs) {
    this.#server = server.on('request', (request, response) => serveAws(this, request, response));
    this.endpoint = `http://127.0.0.1:${port}`;
    this.fauxqs = fauxqs;
    this.s3 = new S3(this);
    this.apis = new Map([
      ['cloudformation', this.cloudFormation.api()],
      ['cloudtrail', cloudTrailApi(this)],
      ['monitoring', this.cloudWatch.api()],
      ['lambda', this.lambda.api()],
      ['logs', this.logsApi.api()],
      ['s3', this.s3.api()],
      ['secretsmanager', this.secrets.api()],
      ['sns', this.sns.api()],
      ['sqs', this.sqs.api()],
      ['sts', stsApi(this)],
    ]);
  }

  logs(account = DEFAULT_ACCOUNT): Logs {
    const logs = this.#logs.get(account) ?? new Logs(this, account);
    this.#logs.set(account, logs);
    return logs;
  }

  report(problem: string): void {
    this.problems.add(problem);
  }

  /** One service hands a message to a queue, a topic or a function. Returns whether it was taken. */
  deliver(sender: Principal, target: string, message: Message): boolean {
    try {
      const service = serviceOf(target);
      if (service === 'sqs') this.sqs.send(sender, target, message);
      else if (service === 'sns') this.sns.publish(sender, target, message);
      else if (service === 'lambda') this.lambda.invokeLater(sender, target, message);
      else throw new Error(`The rig does not model deliveries to ${target}`);
      return true;
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      if (error.code !== 'AccessDenied') this.report(`A delivery to ${target} failed: ${error.message}`);
      return false;
    }
  }

  async stop(): Promise<void> {
    await this.lambda.stop();
    await close(this.#server);
    await this.fauxqs.app.close();
  }
}
