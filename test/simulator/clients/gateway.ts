import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { print, type DocumentNode } from 'graphql';
import { allows, since, tick, type Span, type Truth } from '../model/time.js';
import type { Random } from '../random.js';
import type { Report } from '../report.js';
import type { Fleet, Node } from '../system/fleet.js';
import { PATIENCE_MS, until } from '../system/until.js';

export interface Answer<Data> {
  data: Data;
  /** The code of the refusal, if it was one. */
  code?: string;
  /** Of the last attempt for a query, and of all attempts for a mutation. */
  window: Span;
  wasRetried: boolean;
  node: Node;
  toString(): string;
}

/** So that retries are tried all the time, and not only when a node dies. */
const LOST_ANSWERS = 0.03;

const printed = new Map<DocumentNode, string>();

export function textOf(document: DocumentNode) {
  if (!printed.has(document)) printed.set(document, print(document));
  return printed.get(document)!;
}

/** The clients' way to the API: it sends to either node, and again until the outcome is known. */
export class Gateway {
  readonly #agent = new Agent({ keepAlive: true });

  constructor(
    private readonly fleet: Fleet,
    private readonly report: Report,
    private readonly random: Random,
  ) {}

  anyNode(): Node | undefined {
    return this.random.pick(this.fleet.apis.filter(({ process }) => process));
  }

  /** Any refusal is a violation. */
  async run<Data, Variables>(
    caller: { token: string },
    document: TypedDocumentNode<Data, Variables>,
    variables: NoInfer<Variables>,
    firstNode?: Node,
  ): Promise<Answer<Data>> {
    const answer = await this.send(caller, document, variables, firstNode);
    this.report.require('no wrong error', !answer.code, () => `${answer}`);
    return answer;
  }

  /** For a request that races with what permits it. Says whether it was accepted. */
  judge(answer: Answer<unknown>, isPermitted: Truth, ...codes: string[]): boolean {
    const { code } = answer;
    const isRight = allows(isPermitted, !code) && (!code || codes.includes(code));
    this.report.require(code ? 'no wrong error' : 'success permitted', isRight, () => `${answer}`);
    return !code;
  }

  async send<Data, Variables>(
    caller: { token: string },
    document: TypedDocumentNode<Data, Variables>,
    variables: NoInfer<Variables>,
    firstNode?: Node,
  ): Promise<Answer<Data>> {
    const { fleet, report } = this;
    const query = textOf(document);
    const [, type, name] = /^(query|mutation) Sim(\w+)/m.exec(query)!;
    const body = JSON.stringify({ query, variables });
    const describe = (outcome: unknown) => `${name} ${JSON.stringify(variables)}: ${JSON.stringify(outcome)}`;
    const firstSentAt = tick();
    let attempts = 0;
    let answer: Answer<Data> | undefined;
    report.operations.add(name);

    await until(async () => {
      // Else a dead node's copy of this write could still commit, after the retry and after later writes.
      if (attempts > 0 && type === 'mutation') await fleet.fence;
      const node = attempts++ === 0 && firstNode?.process ? firstNode : this.anyNode();
      if (!node) return false;
      const [sentAt, sentAtMs] = [tick(), performance.now()];
      const result = await this.#post(node.process!.url, caller.token, body).catch((error) => ({
        lost: String(error),
      }));

      const codes: string[] = result.errors?.map((error) => error.extensions?.code ?? 'NO_CODE') ?? [];
      const code = codes.find((each) => each !== 'UNAVAILABLE');
      if (!code && (codes.length > 0 || !result.data)) {
        report.retries.add(result.lost ? 'connection lost' : 'unavailable');
        report.require('fails only in an outage', fleet.hadOutageSince(sentAtMs), () => describe(result));
        return false;
      }
      if (type === 'mutation' && this.random.chance(LOST_ANSWERS)) {
        report.retries.add('answer thrown away');
        return false;
      }
      const window = since(type === 'mutation' ? firstSentAt : sentAt);
      const toString = () =>
        `${node.name}, ${window.from}..${window.to}, try ${attempts}, ${describe(result)}`;
      return (answer = { data: result.data, code, window, wasRetried: attempts > 1, node, toString });
    });
    report.require('request answered', !!answer, () => describe(`no answer in ${attempts} attempts`));
    return answer!;
  }

  close() {
    this.#agent.destroy();
  }

  // Not fetch, which would take as much processor time as the nodes do.
  async #post(url: string, token: string, body: string) {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
    const options = { method: 'POST', headers, agent: this.#agent, timeout: PATIENCE_MS };
    const reply = await new Promise<string>((resolve, reject) => {
      const sent = request(`${url}/graphql`, options, (response) => resolve(text(response)));
      sent.on('timeout', () => sent.destroy(new Error('no answer')));
      sent.on('error', reject).end(body);
    });
    return JSON.parse(reply);
  }
}
