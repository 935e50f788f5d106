import { ApiError } from '../errors.js';
import { callerKey, checkInput } from '../input.js';

/** An id is `<type>_<number>`. Clients store them, so the format is fixed. */
export const toId = (type: 'user' | 'post' | 'item' | 'marker' | 'notification', id: number) =>
  // Any other way to a number's text leaves it in the part of the heap that is costly to collect.
  `${type}_${JSON.stringify(id)}`;

export const EXTERNAL = 'external:';

export const MAX_IDS = { user: 2 ** 31 - 1, post: Number.MAX_SAFE_INTEGER };

export type NodeType = keyof typeof MAX_IDS;

/** `argument` names where the id was given, for the error. */
export function readNodeId(
  id: string,
  argument: string,
  ...expected: NodeType[]
): { type: NodeType; id: number } {
  const [, found, digits] =
    /^(user|post|item|marker|notification)_([1-9]\d{0,15})(?:_[\w-]*)?$/.exec(id) ?? [];
  const type = expected.find((candidate) => candidate === found);
  if (found && !type) {
    throw new ApiError(
      'BAD_USER_INPUT',
      `${argument} must be the id of a ${expected.join(' or a ')}, but its type is ${found}.`,
    );
  }
  if (!type || Number(digits) > MAX_IDS[type] || id !== `${type}_${digits}`) {
    throw new ApiError(
      'BAD_USER_INPUT',
      `${argument} is not an id that Freshet gave out. Write one of your own as ${EXTERNAL}<id>.`,
    );
  }
  return { type, id: Number(digits) };
}

/** The externalId in an id of the form `external:<externalId>`, or undefined for any other. */
export function externalIdIn(id: string, argument: string): string | undefined {
  if (!id.startsWith(EXTERNAL)) return undefined;
  return checkInput(callerKey, id.slice(EXTERNAL.length), `The externalId in ${argument}`);
}

export const readUserId = (id: string, argument = 'userId') => readNodeId(id, argument, 'user').id;
export const readPostId = (id: string, argument = 'postId') => readNodeId(id, argument, 'post').id;
