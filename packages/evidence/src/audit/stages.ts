import type { AuditEvent } from './event';

/** Requests in flight that are waited for, watches mostly. Beyond this the older half is taken as it stands. */
const MAX_OPEN = 100_000;
/** At least this many finished requests are remembered, for stages that come out of order or twice. */
const REMEMBERED = 4096;

/** Passes on one event for each request: that of its latest stage. */
export class Stages {
  private readonly open = new Map<string, AuditEvent>();
  private finished = new Map<string, string | undefined>();
  private finishedEarlier = new Map<string, string | undefined>();

  constructor(private readonly take: (event: AuditEvent) => void) {}

  add(event: AuditEvent): void {
    const { id, time } = event;
    if (id === undefined) return this.take(event);
    // A client may choose its own id, and use it again. The stages of one request also share their time.
    if (time !== undefined && (this.finished.get(id) ?? this.finishedEarlier.get(id)) === time) return;
    const earlier = this.open.get(id);
    if (event.isFinal) return this.finish(id, event);
    if (earlier?.code === undefined) this.open.set(id, event);
    if (this.open.size > MAX_OPEN) this.flush(MAX_OPEN / 2);
  }

  /** Passes on the oldest requests that have not finished, such as watches that outlast the log. */
  flush(keep = 0): void {
    for (const [id, event] of this.open) {
      if (this.open.size <= keep) return;
      this.finish(id, event);
    }
  }

  private finish(id: string, event: AuditEvent): void {
    this.open.delete(id);
    if (this.finished.size === REMEMBERED) [this.finishedEarlier, this.finished] = [this.finished, new Map()];
    this.finished.set(id, event.time);
    this.take(event);
  }
}
