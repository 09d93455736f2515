import type { AuditEvent } from './event';
import { detached } from './detached';

/** Requests in flight that are waited for, watches mostly. Beyond this the older half is taken as it stands. */
const MAX_OPEN = 100_000;
/** At least this many finished requests are remembered, for stages that come out of order or twice. */
const REMEMBERED = 4096;

/** Passes on one event for each request: that of its latest stage. */
export class Stages {
  private readonly open = new Map<string, AuditEvent>();
  private finished = new Set<string>();
  private finishedEarlier = new Set<string>();

  constructor(private readonly take: (event: AuditEvent) => void) {}

  add(event: AuditEvent): void {
    const { id } = event;
    if (id === undefined) return this.take(event);
    const key = keyOf(event);
    if (this.finished.has(key) || this.finishedEarlier.has(key)) return;
    if (event.isFinal) return this.finish(id, key, event);
    if (this.open.get(id)?.code === undefined) this.open.set(detached(id), detached(event));
    if (this.open.size > MAX_OPEN) this.flush(MAX_OPEN / 2);
  }

  /** Passes on the oldest requests that have not finished, such as watches that outlast the log. */
  flush(keep = 0): void {
    for (const [id, event] of this.open) {
      if (this.open.size <= keep) return;
      this.finish(id, keyOf(event), event);
    }
  }

  private finish(id: string, key: string, event: AuditEvent): void {
    this.open.delete(id);
    if (this.finished.size === REMEMBERED) [this.finishedEarlier, this.finished] = [this.finished, new Set()];
    this.finished.add(key);
    this.take(event);
  }
}

/** A client may choose its own id, and use it again. The stages of one request also share their time. */
function keyOf({ id, time }: AuditEvent): string {
  // Unlike a template, join copies, and so lets go of the log's text.
  return [id, time].join(' ');
}
