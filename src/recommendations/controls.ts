import { z } from 'zod';
import { checkInput } from '../input.js';
import type { Appender } from '../log/appender.js';

export const MAX_WEIGHT = 1_000_000;

const error = `must be a number from 0 to ${MAX_WEIGHT}`;
const weightInput = z.number({ error }).min(0, error).max(MAX_WEIGHT, error);

export async function setWeight(log: Appender, postId: number, weight: number): Promise<void> {
  await log.append({ op: 'setWeight', postId, weight: checkInput(weightInput, weight, 'weight') });
}

export async function setRecommendable(log: Appender, userId: number, isOn: boolean): Promise<void> {
  await log.append({ op: 'setRecommendable', userId, isOn });
}
