/** The rig's time: the real clock plus whatever has been skipped. */
export class Clock {
  #skippedMs = 0;
  readonly #listeners: ((ms: number) => void)[] = [];

  get skippedMs(): number {
    return this.#skippedMs;
  }

  now(): number {
    return Date.now() + this.#skippedMs;
  }

  /** Lets time pass at once: for queues, for retries and inside running functions. */
  skip(ms: number): void {
    this.#skippedMs += ms;
    for (const listener of this.#listeners) listener(ms);
  }

  onSkip(listener: (ms: number) => void): void {
    this.#listeners.push(listener);
  }
}
