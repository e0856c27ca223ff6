import { App } from 'aws-cdk-lib';
import { ConfigError, defineStacks, loadConfigFile } from '../lib/index.ts';

const app = new App();
try {
  defineStacks(app, loadConfigFile(app.node.tryGetContext('config') ?? 'logferry.yaml').input);
} catch (error) {
  if (!(error instanceof ConfigError)) throw error;
  console.error(error.message);
  process.exit(1);
}
