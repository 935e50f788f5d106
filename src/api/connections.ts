import { ArgsType, Field, Int, ObjectType, type ClassType } from 'type-graphql';
import {
  DEFAULT_PAGE_SIZE,
  MAX_PAGE_SIZE,
  type Answer,
  type Page,
  type PageRequest,
} from '../paging/page.js';
import { DirectField } from './direct.js';

@ArgsType()
export class PageArgs implements PageRequest {
  @Field(() => Int, {
    nullable: true,
    description: `0 to ${MAX_PAGE_SIZE}, and ${DEFAULT_PAGE_SIZE} by default.`,
  })
  first?: number | null;

  @Field(() => String, { nullable: true })
  after?: string | null;
}

type PageInfo = Page<unknown>['pageInfo'];

const ask = (answer: Answer) => (typeof answer === 'function' ? answer() : answer);

@ObjectType('PageInfo', { simpleResolvers: true })
export class PageInfoType {
  @DirectField(() => Boolean, (info: PageInfo) => ask(info.hasNextPage)) hasNextPage!: boolean;
  @DirectField(() => Boolean, (info: PageInfo) => ask(info.hasPreviousPage)) hasPreviousPage!: boolean;
  @Field(() => String, { nullable: true }) startCursor!: string | null;
  @Field(() => String, { nullable: true }) endCursor!: string | null;
}

/** The base class of an edge type. */
export function edgeOf(node: () => ClassType): ClassType {
  @ObjectType({ simpleResolvers: true })
  class Edge {
    @Field(() => String) cursor!: string;
    @Field(node) node!: unknown;
  }
  return Edge;
}

/** The base class of a connection type. */
export function connectionOf(edge: ClassType): ClassType {
  @ObjectType({ simpleResolvers: true })
  class Connection {
    @Field(() => [edge]) edges!: unknown[];
    @Field(() => PageInfoType) pageInfo!: unknown;
  }
  return Connection;
}
