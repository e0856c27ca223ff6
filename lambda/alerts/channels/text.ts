import { describeValues, type Notice } from '../notice.ts';

const HEADINGS: Readonly<Record<Notice['status'], string>> = {
  firing: 'FIRING',
  resolved: 'RESOLVED',
  failed: 'QUERY FAILED',
  recovered: 'QUERY RECOVERED',
};
/** What SNS would refuse, or what would reorder the text around it. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\p{Noncharacter_Code_Point}]/gu;

/** ASCII, and free of anything from a log. */
export function titleOf({ status, alert }: Notice): string {
  return `${HEADINGS[status]}: ${alert}`;
}

/**
 * Log text for a message that may end up in any chat tool. Look-alike characters take the place of those that start a
 * mention or end a code block.
 */
export function defused(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, '\ufffd')
    .replaceAll('`', 'ˋ')
    .replace(/<(?=[!@#])/g, '‹')
    .replace(/@(?=here|channel|everyone|all)/gi, '＠');
}

/** The whole message as plain text. */
export function plainText(notice: Notice): string {
  const { summary, description, samples, link } = notice;
  const heading = [
    titleOf(notice),
    defused(describeValues(notice)).replaceAll('\n', ' '),
    defused(summary),
    description,
  ];
  const quoted = samples.map((sample) => defused(sample).replace(/^/gm, '    '));
  return [heading.filter(Boolean).join('\n'), quoted.join('\n'), link].filter(Boolean).join('\n\n');
}
