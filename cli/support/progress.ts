const REDRAW_MS = 200;
const CLEAR_LINE = '\r\u001b[K';

/** On a terminal, keeps one line up to date until the function returned is called. Elsewhere it prints nothing. */
export function showProgress(line: () => string): () => void {
  const { stderr } = process;
  if (!stderr.isTTY) return () => {};
  const timer = setInterval(() => stderr.write(CLEAR_LINE + line().slice(0, (stderr.columns || 80) - 1)), REDRAW_MS);
  return () => {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  };
}
