import { Extensions, Field, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import { POST_KINDS, type Media, type PostKind } from '../../posts/input.js';
import type { Post } from '../../posts/post.js';
import type { User } from '../../users/user.js';
import { connectionOf, edgeOf } from '../connections.js';
import { DirectField } from '../direct.js';
import { toId } from '../ids.js';
import { NodeType } from '../node.js';
import { DateTime, Json } from '../scalars.js';
import { UserType } from '../users/types.js';

export const PostKindEnum = Object.fromEntries(POST_KINDS.map((kind) => [kind, kind]));
registerEnumType(PostKindEnum, { name: 'PostKind' });

@ObjectType('Media', { simpleResolvers: true })
@InputType('MediaInput')
export class MediaType implements Media {
  @Field(() => String, { description: 'An http or https URL. Freshet never fetches it.' }) url!: string;
  @Field(() => String, { nullable: true }) alt?: string | null;
  @Field(() => String, { nullable: true }) mimeType?: string | null;
  @Field(() => Int, { nullable: true }) width?: number | null;
  @Field(() => Int, { nullable: true }) height?: number | null;
  @Field(() => Int, { nullable: true }) durationMs?: number | null;
  @Field(() => String, { nullable: true }) posterUrl?: string | null;
}

/** Resolvers pass a Post that the viewer may see. The fields that need work are in fields.ts. */
@Extensions({ hasMemo: true })
@ObjectType('Post', { implements: NodeType, simpleResolvers: true })
export class PostType implements Partial<Post> {
  @DirectField(() => ID, (post: Post) => toId('post', post.id)) id!: number;
  @Field(() => UserType) author!: User;
  @Field(() => PostKindEnum) kind!: PostKind;
  @Field(() => String) text!: string;
  @Field(() => [MediaType]) media!: Media[];
  @Field(() => Json, { nullable: true, description: "The host application's own fields." }) data!: unknown;
  @Field(() => DateTime) createdAt!: string;
  @Field(() => DateTime, { nullable: true }) editedAt!: string | null;

  @Field(() => String, {
    nullable: true,
    description: "The host application's id for the post, unique for the author.",
  })
  externalId!: string | null;

  @Field(() => Int) likeCount!: number;
  @Field(() => Int) repostCount!: number;
  @Field(() => Int) replyCount!: number;
}

@ObjectType({ simpleResolvers: true })
export class PostEdge extends edgeOf(() => PostType) {}

@ObjectType({ simpleResolvers: true })
export class PostConnection extends connectionOf(PostEdge) {}

@ObjectType()
export class PostPayload {
  @Field(() => PostType, { nullable: true, description: 'Null if the viewer may no longer see it.' })
  post!: Post | null;
}
