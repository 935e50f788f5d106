import { Arg, Ctx, Field, ID, InterfaceType, ObjectType, Query, Resolver } from 'type-graphql';
import type { Context } from './context.js';
import { readNodeId } from './ids.js';

@InterfaceType('Node', { resolveType: (node: object) => ('handle' in node ? 'User' : 'Post') })
export abstract class NodeType {
  @Field(() => ID) id!: unknown;
}

@ObjectType()
export class DeletePayload {
  @Field(() => ID) deletedId!: string;
}

@Resolver()
export class NodeResolver {
  @Query(() => NodeType, { nullable: true })
  async node(@Arg('id', () => ID) nodeId: string, @Ctx() context: Context) {
    const { type, id } = readNodeId(nodeId, 'id', 'user', 'post');
    const { users, posts } = context.services;
    return type === 'user' ? users.get(id) : posts.visible(await context.viewer(), id);
  }
}
