import { Field, ID, InputType } from 'type-graphql';
import type { Media, PostKind } from '../../posts/input.js';
import { Json } from '../scalars.js';
import { MediaType, PostKindEnum } from './types.js';

@InputType()
export class CreatePostInput {
  @Field(() => String, { description: 'It may be empty if there is media.' }) text!: string;
  @Field(() => PostKindEnum, { nullable: true, description: 'TEXT by default.' }) kind?: PostKind | null;
  @Field(() => [MediaType], { nullable: true }) media?: Media[] | null;
  @Field(() => Json, { nullable: true }) data?: unknown;
  @Field(() => ID, { nullable: true }) replyToId?: string | null;
  @Field(() => String, { nullable: true }) externalId?: string | null;

  @Field(() => String, {
    nullable: true,
    description:
      'Makes a retry safe: the same author, key and input return the first post, even after an edit, ' +
      'or NOT_FOUND after a delete. The same key with other input is a CONFLICT.',
  })
  idempotencyKey?: string | null;
}

@InputType({ description: 'Fields that are left out keep their value.' })
export class EditPostInput {
  @Field(() => String, { nullable: true }) text?: string | null;
  @Field(() => [MediaType], { nullable: true }) media?: Media[] | null;
  @Field(() => Json, { nullable: true }) data?: unknown;
}
