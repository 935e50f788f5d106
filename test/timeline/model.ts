/** The timeline rule, written the slow and obvious way, and knowing nothing of how Freshet delivers. */
export class Model {
  day = 0;
  posts = [];
  entries = [];
  follows = new Set<string>();
  requests = new Set<string>();
  blocks = new Set<string>();
  mutes = new Set<string>();
  privateUsers = new Set<string>();
  erased = new Set<string>();

  isOrFollows = (a, b) => a === b || this.follows.has(`${a} ${b}`);
  isBlocked = (a, b) => this.blocks.has(`${a} ${b}`) || this.blocks.has(`${b} ${a}`);
  isHidden = (viewer, other) => this.isBlocked(viewer, other) || this.mutes.has(`${viewer} ${other}`);
  isOpen = (viewer, author) => !this.privateUsers.has(author) || this.isOrFollows(viewer, author);
  canSee = (viewer, post) =>
    !post.isDeleted && !this.isBlocked(viewer, post.author) && this.isOpen(viewer, post.author);
  repostOf = (actor, post) =>
    this.entries.find((entry) => entry.isRepost && entry.actor === actor && entry.post === post);

  /** Newest first. */
  timeline(viewer) {
    const eligible = this.entries.filter(
      ({ actor, post, isRepost }) =>
        this.isOrFollows(viewer, actor) &&
        !post.isDeleted &&
        !this.isHidden(viewer, actor) &&
        !this.isHidden(viewer, post.author) &&
        this.isOpen(viewer, post.author) &&
        (isRepost || !post.parent || actor === viewer || this.isOrFollows(viewer, post.parent.author)),
    );
    const isRepeat = (entry, index) =>
      entry.isRepost &&
      eligible.slice(0, index).some((older) => older.post === entry.post && entry.day - older.day <= 7);
    return eligible.filter((entry, index) => !isRepeat(entry, index)).reverse();
  }

  labels(viewer) {
    return this.timeline(viewer).map(({ post, actor, isRepost }) =>
      isRepost ? `${post.text} via ${actor}` : post.text,
    );
  }

  addPost(post) {
    this.posts.push(post);
    this.entries.push({ actor: post.author, post, day: this.day, isRepost: false });
  }

  follow(a, b) {
    if (!this.isOrFollows(a, b)) (this.privateUsers.has(b) ? this.requests : this.follows).add(`${a} ${b}`);
  }

  unfollow(a, b) {
    this.follows.delete(`${a} ${b}`);
    this.requests.delete(`${a} ${b}`);
  }

  approve(follower, followee) {
    if (this.requests.delete(`${follower} ${followee}`)) this.follows.add(`${follower} ${followee}`);
  }

  block(a, b) {
    this.blocks.add(`${a} ${b}`);
    this.unfollow(a, b);
    this.unfollow(b, a);
  }

  goPublic(user) {
    this.privateUsers.delete(user);
    for (const request of this.requests) this.approve(request.split(' ')[0], user);
  }

  erase(user) {
    this.erased.add(user);
    for (const post of this.posts) post.isDeleted ||= post.author === user;
    this.entries = this.entries.filter(({ actor }) => actor !== user);
    for (const pairs of [this.follows, this.requests]) {
      for (const pair of pairs) if (pair.split(' ').includes(user)) pairs.delete(pair);
    }
  }
}
