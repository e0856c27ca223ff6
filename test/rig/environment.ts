import { devNull } from 'node:os';

export const REGION = 'us-east-1';

/** Dummy credentials and a loopback endpoint. By default it is a port that nothing listens on. */
export function loopbackEnvironment(endpoint = 'http://127.0.0.1:1'): Record<string, string> {
  return {
    AWS_ACCESS_KEY_ID: 'local',
    AWS_SECRET_ACCESS_KEY: 'local',
    AWS_REGION: REGION,
    AWS_DEFAULT_REGION: REGION,
    AWS_ENDPOINT_URL: endpoint,
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
    CDK_DISABLE_CLI_TELEMETRY: 'true',
    CDK_DISABLE_VERSION_CHECK: 'true',
    CDK_NOTICES: 'false',
  };
}

/** Cuts this process and its children off from the user's AWS accounts. */
export function confineToLoopback(): void {
  for (const name of Object.keys(process.env)) {
    if (/^(AWS_|CDK_DEFAULT_)/.test(name)) delete process.env[name];
  }
  Object.assign(process.env, loopbackEnvironment());
}
