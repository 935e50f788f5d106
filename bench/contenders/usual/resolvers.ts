import { PrismaPg } from '@prisma/adapter-pg';
import DataLoader from 'dataloader';
import { PubSub } from 'graphql-subscriptions';
import { Arg, Ctx, FieldResolver, Int, Mutation, Query, Resolver, Root, Subscription } from 'type-graphql';
import { IDS_PER_MS } from '../../../src/log/events.js';
import { PrismaClient } from '../../../src/postgres/generated/client.js';
import { Connection, CreatePostInput, ItemAdded, Post, PostPayload, User } from './types.js';

const prisma = new PrismaClient({
  adapter: new PrismaPg({ connectionString: process.env.DATABASE_URL, max: 10, idleTimeoutMillis: 0 }),
});
export const pubSub = new PubSub();

const POST_COLUMNS = { id: true, authorId: true, text: true, createdAt: true } as const;

export class Context {
  private loader: DataLoader<number, User> | undefined;

  constructor(readonly userId: number) {}

  get users(): DataLoader<number, User> {
    return (this.loader ??= new DataLoader(async (ids) => {
      const select = { id: true, handle: true, name: true, avatarUrl: true } as const;
      const rows = await prisma.user.findMany({ where: { id: { in: [...ids] } }, select });
      const byId = new Map(rows.map((row) => [row.id, row]));
      return ids.map((id) => byId.get(id)!);
    }));
  }
}

@Resolver(() => Post)
export class Resolvers {
  @Query(() => Connection)
  async timeline(@Arg('first', () => Int) first: number, @Ctx() { userId }: Context): Promise<Connection> {
    const follows = await prisma.follow.findMany({
      where: { followerId: userId },
      select: { followeeId: true },
    });
    const rows = await prisma.post.findMany({
      where: { authorId: { in: [userId, ...follows.map(({ followeeId }) => followeeId)] }, deletedAt: null },
      orderBy: { id: 'desc' },
      take: first + 1,
      select: POST_COLUMNS,
    });
    const page = rows.slice(0, first);
    // One query here is cheaper than a loader behind each of three fields.
    const counts = await prisma.postCount.findMany({
      where: { postId: { in: page.map(({ id }) => id) } },
      select: { postId: true, likes: true, reposts: true, replies: true },
    });
    const countsById = new Map(counts.map((row) => [row.postId, row]));
    const edges = page.map((row) => edgeOf(toPost(row, countsById.get(row.id))));
    return { edges, pageInfo: { hasNextPage: rows.length > first, endCursor: edges.at(-1)?.node.id } };
  }

  @FieldResolver(() => User)
  author(@Root() post: Post, @Ctx() context: Context) {
    return post.knownAuthor ?? context.users.load(post.authorId);
  }

  /** The event carries the whole post and its author, so no subscriber causes a query. */
  @Mutation(() => PostPayload)
  async createPost(
    @Arg('input', () => CreatePostInput) { text }: CreatePostInput,
    @Ctx() context: Context,
  ): Promise<PostPayload> {
    const data = { id: Date.now() * IDS_PER_MS, authorId: context.userId, text, createdAt: new Date() };
    const [row, knownAuthor, follows] = await Promise.all([
      prisma.post.create({ data, select: POST_COLUMNS }),
      context.users.load(context.userId),
      prisma.follow.findMany({ where: { followeeId: context.userId }, select: { followerId: true } }),
    ]);
    const post = { ...toPost(row), knownAuthor };
    const event = { cursor: post.id, edge: edgeOf(post) };
    for (const { followerId } of follows) void pubSub.publish(`timeline:${followerId}`, event);
    return { post };
  }

  @Subscription(() => ItemAdded, {
    subscribe: ({ context }) => pubSub.asyncIterableIterator(`timeline:${(context as Context).userId}`),
  })
  timelineEvents(@Root() event: ItemAdded): ItemAdded {
    return event;
  }
}

const edgeOf = (post: Post) => ({ node: { id: post.id, post } });

function toPost(
  { id, authorId, text, createdAt }: { id: bigint; authorId: number; text: string; createdAt: Date },
  { likes, reposts, replies } = { likes: 0, reposts: 0, replies: 0 },
): Post {
  return {
    id: String(id),
    authorId,
    text,
    createdAt,
    likeCount: likes,
    repostCount: reposts,
    replyCount: replies,
  };
}
