import type { Core } from '../core.js';
import type { Loop } from '../runtime/loop.js';
import type { ErasureStep } from '../users/eraser.js';

export class Notifications {
  readonly erasure: ErasureStep[] = [];

  constructor(readonly core: Core) {}

  start(): Loop[] {
    return [];
  }
}
