import { describeValues, type Notice } from '../notice.ts';
import { defused, titleOf } from './text.ts';

const LONGEST_SECTION = 3000;
const FENCE = '```';
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** The body for an incoming webhook. Whatever may come from a log stands in a code block that it cannot leave. */
export function slackMessage(notice: Notice): object {
  const { status, summary, description, samples, link } = notice;
  const title = titleOf(notice);
  const values = describeValues(notice);
  const anchor = link && `<${escaped(link.replace(/[<>|]/g, encodeURIComponent))}|Open the logs>`;
  const sections = [
    status === 'failed' ? codeBlock(summary) : escaped(summary),
    values && codeBlock(values),
    description && fitted(escaped(description), LONGEST_SECTION),
    ...samples.map(codeBlock),
    anchor && anchor.length <= LONGEST_SECTION && anchor,
  ];
  return {
    text: title,
    blocks: [
      { type: 'header', text: { type: 'plain_text', text: title } },
      // Without `verbatim`, Slack would turn bare names and addresses into mentions and links.
      ...sections.filter(Boolean).map((text) => ({ type: 'section', text: { type: 'mrkdwn', verbatim: true, text } })),
    ],
    unfurl_links: false,
    unfurl_media: false,
  };
}

function codeBlock(text: string): string {
  return `${FENCE}${fitted(escaped(defused(text)), LONGEST_SECTION - 2 * FENCE.length)}${FENCE}`;
}

function escaped(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] as string);
}

/** Never cuts an entity in two. */
function fitted(text: string, longest: number): string {
  return text.length <= longest
    ? text
    : `${text
        .slice(0, longest - 1)
        .replace(/&[a-z]*$/, '')
        .toWellFormed()}…`;
}
