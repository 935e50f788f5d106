import { UsageError } from '../errors.js';
import { DATE_ORDERS, type DateOrder, parseDate, possibleOrders } from './dates.js';
import { shown } from './values.js';

/** Works out, from all the dates of a file, whether 03/04/2024 is in March or in April. */
export class DateOrderSurvey {
  #orders: readonly DateOrder[] = DATE_ORDERS;
  /** The date that last ruled an order out. */
  #evidence = '';
  /** For two orders, the first date on which they disagree. */
  readonly #disputes = new Map<string, string>();

  add(line: number, date: string): void {
    const possible = possibleOrders(date);
    if (possible.length === 0) return;
    const place = `${shown(date)} on line ${line}`;
    const left = this.#orders.filter((order) => possible.includes(order));
    if (left.length === 0) {
      throw new UsageError(
        `The dates mix two orders: ${this.#evidence}, but ${place}. Mend the file, ` +
          'or pass --date-order dmy or --date-order mdy to skip the rows that do not fit.',
      );
    }
    if (left.length < this.#orders.length) this.#evidence = place;
    this.#orders = left;

    for (const [index, one] of left.entries()) {
      for (const other of left.slice(index + 1)) {
        if (this.#disputes.has(one + other) || parseDate(date, one) === parseDate(date, other)) continue;
        this.#disputes.set(one + other, place);
      }
    }
  }

  /** An order that fits every date. Throws if the dates leave it open. */
  conclude(): DateOrder | undefined {
    for (const one of this.#orders) {
      const other = this.#orders.find((order) => this.#disputes.has(one + order));
      if (!other) continue;
      const meaning = { dmy: 'day', mdy: 'month', ymd: 'year' };
      throw new UsageError(
        `The date ${this.#disputes.get(one + other)} is ambiguous: it may begin with the ${meaning[one]} or ` +
          `the ${meaning[other]}, and no other date tells. Pass --date-order ${one} or --date-order ${other}.`,
      );
    }
    return this.#orders[0];
  }
}
