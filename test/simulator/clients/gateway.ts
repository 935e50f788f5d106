import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { print, type DocumentNode } from 'graphql';
import { allows, since, spanText, tick, type Span, type Truth } from '../model/time.js';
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

export type Request = [document: DocumentNode, variables: unknown];

interface Call {
  token: string;
  body: string;
  isMutation: boolean;
  describe(outcome: unknown): string;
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
  /** It drops an idle connection before the server does, at 72 seconds, which could be just as a request sets out. */
  readonly #agent = new Agent({ keepAlive: true, timeout: 60_000 });
  /** Each holds a node once for each reason or request. */
  readonly #outOfRotation: Node[] = [];
  readonly #inFlight: Node[] = [];

  constructor(
    private readonly fleet: Fleet,
    private readonly report: Report,
    private readonly random: Random,
  ) {}

  anyNode(): Node | undefined {
    return this.random.pick(this.fleet.apis.filter((node) => this.#isInRotation(node)));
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
    const call = this.#prepare(caller, [document, variables]);
    const firstSentAt = tick();
    let attempts = 0;
    let answer: Answer<Data> | undefined;

    await until(async () => {
      if (attempts > 0 && call.isMutation) await fleet.fence;
      const node =
        attempts++ === 0 && firstNode && this.#isInRotation(firstNode) ? firstNode : this.anyNode();
      if (!node) return false;
      const sentAt = tick();
      const result = await this.#attempt(call, node);
      if (!result) return false;
      if (call.isMutation && this.random.chance(LOST_ANSWERS)) {
        report.retries.add('answer thrown away');
        return false;
      }
      const window = since(call.isMutation ? firstSentAt : sentAt);
      const toString = () => `${node.name}, ${spanText(window)}, try ${attempts}, ${call.describe(result)}`;
      return (answer = { ...result, window, wasRetried: attempts > 1, node, toString });
    });
    report.require('request answered', !!answer, () => call.describe(`no answer in ${attempts} attempts`));
    return answer!;
  }

  /** Sends a write, even to a node that is out of rotation, and gives up if it fails. Says whether it succeeded. */
  async tryOnce(caller: { token: string }, request: Request, node = this.anyNode()): Promise<boolean> {
    const call = this.#prepare(caller, request);
    const result = node?.process && (await this.#attempt(call, node));
    this.report.require('no wrong error', !result?.code, () => call.describe(result));
    if (!result) await this.fleet.fence;
    return !!result;
  }

  /** Sends the clients elsewhere meanwhile, as a load balancer would. Requests in flight stay. */
  async without<Result>(node: Node, work: () => Promise<Result>): Promise<Result> {
    this.#outOfRotation.push(node);
    try {
      return await work();
    } finally {
      this.#outOfRotation.splice(this.#outOfRotation.indexOf(node), 1);
    }
  }

  /** The same once the node has answered all its requests, so that any write that it sends is `work`'s. */
  alone<Result>(node: Node, work: () => Promise<Result>): Promise<Result> {
    return this.without(node, () => until(() => !this.#inFlight.includes(node)).then(work));
  }

  close() {
    this.#agent.destroy();
  }

  #isInRotation(node: Node) {
    return !!node.process && !this.#outOfRotation.includes(node);
  }

  #prepare({ token }: { token: string }, [document, variables]: Request): Call {
    const query = textOf(document);
    const [, type, name] = /^(query|mutation) Sim(\w+)/m.exec(query)!;
    this.report.operations.add(name);
    return {
      token,
      body: JSON.stringify({ query, variables }),
      isMutation: type === 'mutation',
      describe: (outcome) => `${name} ${JSON.stringify(variables)}: ${JSON.stringify(outcome)}`,
    };
  }

  /** Gives nothing if the outcome is unknown, which only an outage excuses. */
  async #attempt({ token, body, describe }: Call, node: Node) {
    const { fleet, report } = this;
    const sentAtMs = performance.now();
    this.#inFlight.push(node);
    const result = await this.#post(node.process!.url, token, body).catch((error) => ({
      lost: String(error),
    }));
    this.#inFlight.splice(this.#inFlight.indexOf(node), 1);

    const codes: string[] = result.errors?.map((error) => error.extensions?.code ?? 'NO_CODE') ?? [];
    const code = codes.find((each) => each !== 'UNAVAILABLE');
    if (code || (codes.length === 0 && result.data)) {
      return { data: result.data, errors: result.errors, code };
    }
    report.retries.add(result.lost ? 'connection lost' : 'unavailable');
    const explain = () =>
      `${node.name}, after ${Math.round(performance.now() - sentAtMs)} ms, ${describe(result)}`;
    report.require('fails only in an outage', fleet.hadOutageSince(sentAtMs, node), explain);
  }

  // Not fetch, which would take as much processor time as the nodes do.
  async #post(url: string, token: string, body: string) {
    const headers = {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const options = { method: 'POST', headers, agent: this.#agent, timeout: PATIENCE_MS };
    const reply = await new Promise<string>((resolve, reject) => {
      const sent = request(`${url}/graphql`, options, (response) => resolve(text(response)));
      sent.on('timeout', () => sent.destroy(new Error('no answer')));
      sent.on('error', reject).end(body);
    });
    return JSON.parse(reply);
  }
}
