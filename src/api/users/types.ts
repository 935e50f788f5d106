import { Field, ID, Int, ObjectType } from 'type-graphql';
import type { User } from '../../users/user.js';
import { connectionOf, edgeOf } from '../connections.js';
import { DirectField } from '../direct.js';
import { toId } from '../ids.js';
import { NodeType } from '../node.js';
import { DateTime, Json } from '../scalars.js';

/** Resolvers pass a User. The fields that need work are in fields.ts. */
@ObjectType('User', { implements: NodeType, simpleResolvers: true })
export class UserType implements Partial<User> {
  @DirectField(() => ID, (user: User) => toId('user', user.id)) id!: number;

  @Field(() => String, { description: '1 to 40 letters, digits or underscores, of any script.' })
  handle!: string;

  @Field(() => String, { nullable: true }) name!: string | null;
  @Field(() => String, { nullable: true }) avatarUrl!: string | null;
  @Field(() => Json, { nullable: true, description: "The host application's own fields." }) data!: unknown;

  @Field(() => Json, { nullable: true, description: 'Everyone can read it, and only an admin can write it.' })
  adminData!: unknown;

  @Field(() => Boolean) isPrivate!: boolean;
  @Field(() => DateTime) createdAt!: Date;
  @Field(() => Int) followerCount!: number;
  @Field(() => Int) followingCount!: number;
}

@ObjectType({ simpleResolvers: true })
export class UserEdge extends edgeOf(() => UserType) {}

@ObjectType({ simpleResolvers: true })
export class UserConnection extends connectionOf(UserEdge) {}

@ObjectType()
export class UserPayload {
  @Field(() => UserType) user!: User;
}
