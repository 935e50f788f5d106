import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { ApiError } from '../errors.js';
import type { Viewers } from '../graph/viewers.js';
import { Kind, type FeedEvent } from '../log/events.js';
import type { Head } from '../log/read.js';
import { refusalError } from '../log/refusals.js';
import type { Tail } from '../log/tail.js';
import { allOf, andThen } from '../runtime/maybe-async.js';
import { readLiveCursor, type Moment } from '../timeline/cursors.js';
import type { User } from '../users/user.js';
import { Audience, type Subscriber } from './audience.js';
import { prepareChanges, type ChangeParts } from './changes.js';
import { Channel, SlowConsumerError } from './channel.js';
import { cursorExpired, type Message } from './messages.js';
import { replay } from './replay.js';

type Job =
  | { events: FeedEvent[] }
  | { breakAt: Head }
  | { joining: { subscriber: Subscriber; onJoined: (at: Moment) => void }[] };

const MAX_EVENTS_PER_JOB = 2000;
const MAX_JOBS = 100;
const RETRY_MS = 250;
const MAX_ATTEMPTS = 40;
const CONCURRENT_REPLAYS = 4;

/**
 * Feeds this node's subscribers from the tail. Jobs run one at a time, so a subscriber joins at a definite
 * position: what came before it is replayed, and everything after it arrives live.
 */
export class Hub {
  readonly #audience = new Audience();
  readonly #jobs: Job[] = [];
  readonly #replays = pLimit(CONCURRENT_REPLAYS);
  #position: Moment;
  #isRunning = false;

  constructor(
    private readonly parts: ChangeParts & { viewers: Viewers; logger: Logger },
    tail: Tail,
  ) {
    this.#position = tail.head;
    tail.listen({
      onEvents: (events) => this.#enqueue({ events: [...events] }),
      onBreak: (head) => this.#enqueue({ breakAt: head }),
    });
  }

  /** Starts after a live cursor, or else at the head that the caller's barrier gave. */
  async subscribe(user: User, head: Head, after: string | null | undefined): Promise<Channel<Message>> {
    const from = after == null ? head : readLiveCursor(after);
    const subscriber: Subscriber = {
      subject: user.externalId,
      viewer: await this.parts.viewers.of(user),
      channel: new Channel(() => this.#audience.delete(subscriber)),
    };
    const at = await new Promise<Moment>((onJoined) =>
      this.#enqueue({ joining: [{ subscriber, onJoined }] }),
    );
    try {
      subscriber.channel.prepend(await this.#replays(() => replay(this.parts, subscriber.viewer, from, at)));
    } catch (error) {
      await subscriber.channel.return();
      throw error;
    }
    return subscriber.channel;
  }

  #enqueue(job: Job): void {
    const last = this.#jobs.at(-1);
    if (last && 'events' in last && 'events' in job && last.events.length < MAX_EVENTS_PER_JOB) {
      last.events.push(...job.events);
    } else if (last && 'joining' in last && 'joining' in job) {
      last.joining.push(...job.joining);
    } else if (this.#jobs.push(job) > MAX_JOBS && this.#queuedEvents > MAX_JOBS * MAX_EVENTS_PER_JOB) {
      this.#dropEveryone(new SlowConsumerError());
    }
    if (!this.#isRunning) void this.#drain();
  }

  get #queuedEvents(): number {
    return this.#jobs.reduce((sum, job) => sum + ('events' in job ? job.events.length : 0), 0);
  }

  async #drain(): Promise<void> {
    this.#isRunning = true;
    // Lets the tail's other listeners invalidate their caches first.
    await Promise.resolve();
    for (let job; (job = this.#jobs.shift());) {
      const running = job;
      if ('events' in running) {
        await this.#persist(() => this.#dispatch(running.events));
        this.#position = {
          generation: this.#position.generation,
          id: running.events.at(-1)?.id ?? this.#position.id,
        };
      } else if ('breakAt' in running) {
        await this.#persist(() => this.#refresh(this.#audience.all));
        this.#position = running.breakAt;
        const reset = cursorExpired(running.breakAt);
        for (const { channel } of this.#audience.all) channel.push(reset);
      } else {
        const subscribers = running.joining.map(({ subscriber }) => subscriber);
        for (const subscriber of subscribers) this.#audience.add(subscriber);
        await this.#persist(() => this.#refresh(subscribers));
        for (const { onJoined } of running.joining) onJoined(this.#position);
      }
    }
    this.#isRunning = false;
  }

  /** Waits out a short outage. Events cannot be skipped, so after a long one everybody must resume. */
  async #persist(work: () => Promise<void>): Promise<void> {
    for (let attempt = 1; this.#audience.all.size > 0; attempt++) {
      try {
        return await work();
      } catch (err) {
        if (attempt === 1) this.parts.logger.warn({ err }, 'live events are held up; retrying');
        if (attempt < MAX_ATTEMPTS) await sleep(RETRY_MS, undefined, { ref: false });
        else {
          this.#dropEveryone(
            new ApiError('UNAVAILABLE', 'Live events are held up. Resume from your last cursor.'),
          );
        }
      }
    }
  }

  /** Everything that can fail comes before the first message is sent, so it is safe to try again. */
  async #dispatch(events: FeedEvent[]): Promise<void> {
    const changedIds = events.flatMap((event) =>
      event.kind === Kind.erased ? [event.actorId] : event.viewerIds,
    );
    await this.#refresh(this.#audience.concerned(changedIds));

    const scope = { start: this.#position, isWatching: (id: number) => this.#audience.isWatching(id) };
    for (const change of await prepareChanges(this.parts, scope, events)) {
      for (const { viewer, channel } of this.#audience.concerned(change.viewerIds, change.actorIds)) {
        for (const message of change.messagesFor(viewer)) channel.push(message);
      }
    }
  }

  async #refresh(subscribers: Iterable<Subscriber>): Promise<void> {
    const { users, viewers } = this.parts;
    await allOf(
      Array.from(subscribers, (subscriber) =>
        andThen(users.get(subscriber.viewer.id), (user) =>
          // After a restore, an id may be another person's.
          user?.externalId === subscriber.subject
            ? andThen(viewers.of(user), (viewer) => this.#audience.update(subscriber, viewer))
            : subscriber.channel.fail(refusalError('no_actor')),
        ),
      ),
    );
  }

  #dropEveryone(error: Error): void {
    for (const { channel } of this.#audience.all) channel.fail(error);
  }
}
