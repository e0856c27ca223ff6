import type { BulkConfig } from '../config/bulk.ts';

const SMALLEST_PACED_BYTES = 128 * 1024;
const GROWTH = 1.25;
/** A limit that was met with a 413 is tried again after this long, in case it was raised. */
const SIZE_LIMIT_MEMORY_MS = 5 * 60_000;
/** A lower one is more likely a stray reply. If it is real, requests go on being split. */
const SMALLEST_REMEMBERED_LIMIT_BYTES = 32 * 1024;

/** How large and how many requests the cluster takes just now: halved when it pushes back, regained bit by bit. */
export class Pace {
  maxBytes: number;
  maxInFlight: number;
  private readonly config: BulkConfig;
  private readonly floor: number;
  private sizeLimit = { bytes: 0, until: 0 };

  constructor(config: BulkConfig) {
    this.config = config;
    this.floor = Math.min(SMALLEST_REMEMBERED_LIMIT_BYTES, config.maxSize);
    this.maxBytes = config.maxSize;
    this.maxInFlight = config.maxInFlight;
  }

  accepted(): void {
    const ceiling = Date.now() < this.sizeLimit.until ? this.sizeLimit.bytes : this.config.maxSize;
    if (this.maxBytes >= ceiling) this.maxInFlight = Math.min(this.config.maxInFlight, this.maxInFlight + 1);
    this.maxBytes = Math.min(ceiling, Math.max(this.floor, Math.ceil(this.maxBytes * GROWTH)));
  }

  pushedBack(): void {
    this.maxBytes = Math.max(Math.min(SMALLEST_PACED_BYTES, this.maxBytes), this.maxBytes >> 1);
    this.maxInFlight = Math.max(1, this.maxInFlight >> 1);
  }

  tooLarge(requestBytes: number): void {
    this.maxBytes = Math.min(this.maxBytes, requestBytes >> 1);
    const bytes = Math.max(this.maxBytes, this.floor);
    this.sizeLimit = { bytes, until: Date.now() + SIZE_LIMIT_MEMORY_MS };
  }
}
