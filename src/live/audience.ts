import type { Viewer } from '../graph/viewer.js';
import type { Channel } from './channel.js';
import type { Message } from './messages.js';

export interface Subscriber {
  subject: string;
  viewer: Viewer;
  channel: Channel<Message>;
}

const NOBODY: ReadonlySet<Subscriber> = new Set();

/** This node's subscribers, by the users whom they are or follow. */
export class Audience {
  readonly all = new Set<Subscriber>();
  readonly #byActor = new Map<number, Set<Subscriber>>();
  readonly #byViewer = new Map<number, Set<Subscriber>>();

  add(subscriber: Subscriber): void {
    this.all.add(subscriber);
    this.#forEachKey(
      subscriber,
      (index, id) => index.get(id)?.add(subscriber) ?? index.set(id, new Set([subscriber])),
    );
  }

  delete(subscriber: Subscriber): void {
    if (!this.all.delete(subscriber)) return;
    this.#forEachKey(subscriber, (index, id) => {
      const members = index.get(id);
      if (members?.delete(subscriber) && members.size === 0) index.delete(id);
    });
  }

  /** Does nothing for one who has left. */
  update(subscriber: Subscriber, viewer: Viewer): void {
    if (!this.all.has(subscriber) || subscriber.viewer === viewer) return;
    this.delete(subscriber);
    subscriber.viewer = viewer;
    this.add(subscriber);
  }

  isWatching(actorId: number): boolean {
    return this.#byActor.has(actorId);
  }

  /** Those who are one of the viewers, and those who are or follow one of the actors. */
  concerned(viewerIds: readonly number[], actorIds: readonly number[] = []): ReadonlySet<Subscriber> {
    const groups = [
      ...viewerIds.flatMap((id) => this.#byViewer.get(id) ?? []),
      ...actorIds.flatMap((id) => this.#byActor.get(id) ?? []),
    ];
    return groups.length > 1 ? new Set(groups.flatMap((group) => [...group])) : (groups[0] ?? NOBODY);
  }

  #forEachKey(
    { viewer }: Subscriber,
    visit: (index: Map<number, Set<Subscriber>>, id: number) => unknown,
  ): void {
    visit(this.#byViewer, viewer.id);
    visit(this.#byActor, viewer.id);
    for (const id of viewer.relations.following) visit(this.#byActor, id);
  }
}
