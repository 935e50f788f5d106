/** Values in Redis are runs of big-endian numbers of this width: `>I7` to Lua's struct library. */
export const NUMBER_BYTES = 7;

const LOW = 2 ** 32;

export function pack(numbers: readonly number[]): Buffer {
  const buffer = Buffer.allocUnsafe(numbers.length * NUMBER_BYTES);
  packInto(buffer, 0, numbers);
  return buffer;
}

/** Returns the offset after the last number. */
export function packInto(buffer: Buffer, offset: number, numbers: readonly number[]): number {
  for (const number of numbers) {
    const high = Math.floor(number / LOW);
    buffer[offset] = high >>> 16;
    buffer[offset + 1] = high >>> 8;
    buffer[offset + 2] = high;
    offset = buffer.writeUInt32BE(number - high * LOW, offset + 3);
  }
  return offset;
}

export function unpack(buffer: Buffer): number[] {
  const view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  const numbers = new Array<number>(Math.floor(buffer.length / NUMBER_BYTES));
  for (let index = 0, offset = 0; index < numbers.length; index++, offset += NUMBER_BYTES) {
    numbers[index] = (view.getUint32(offset) >>> 8) * LOW + view.getUint32(offset + 3);
  }
  return numbers;
}
