import type { AlertServices } from '../services.ts';
import { postJson } from './post.ts';
import { slackMessage } from './slack.ts';
import { plainText, titleOf } from './text.ts';

export interface TopicMessage {
  readonly subject: string;
  readonly text: string;
  /** For the filter policies of subscriptions. */
  readonly attributes: Readonly<Record<string, string>>;
}

export interface ChannelPorts {
  readSecret(id: string): Promise<string>;
  publish(topicArn: string, message: TopicMessage): Promise<void>;
}

export function sender({ readSecret, publish }: ChannelPorts): AlertServices['send'] {
  return async ({ type, target }, notice) => {
    const { id, alert, status } = notice;
    if (type === 'sns') {
      return publish(target, { subject: titleOf(notice), text: plainText(notice), attributes: { id, alert, status } });
    }
    const body = type === 'slack' ? slackMessage(notice) : { ...notice, text: plainText(notice) };
    return postJson(await readSecret(target), body, id);
  };
}
