import { z } from 'zod';
import { callerKey, hostData, text, webUrl } from '../input.js';
import { EMPTY_POST } from '../log/refusals.js';

const MAX_TEXT_LENGTH = 10_000;
const MAX_MEDIA = 20;

export const POST_KINDS = ['TEXT', 'IMAGE', 'VIDEO'] as const;
export type PostKind = (typeof POST_KINDS)[number];

const measure = z.int().min(0, 'must not be negative').nullish();

const media = z.object({
  url: webUrl,
  alt: text(2000).nullish(),
  mimeType: text(255).nullish(),
  width: measure,
  height: measure,
  durationMs: measure,
  posterUrl: webUrl.nullish(),
});
export type Media = z.output<typeof media>;

const mediaList = z.array(media).max(MAX_MEDIA, `must not have more than ${MAX_MEDIA} items`);

export const newPost = z
  .object({
    text: text(MAX_TEXT_LENGTH),
    kind: z.enum(POST_KINDS).nullish(),
    media: mediaList.nullish(),
    data: hostData.optional(),
    externalId: callerKey.nullish(),
    idempotencyKey: callerKey.nullish(),
  })
  .refine((post) => post.text.trim() !== '' || Boolean(post.media?.length), EMPTY_POST);

/** A field that is left out keeps its value. */
export const postChanges = z.object({
  text: text(MAX_TEXT_LENGTH).nullish(),
  media: mediaList.nullish(),
  data: hostData.optional(),
});
