import {
  ArgsType,
  Field,
  FieldResolver,
  Int,
  ObjectType,
  Resolver,
  Root,
  type ClassType,
} from 'type-graphql';
import {
  DEFAULT_PAGE_SIZE,
  MAX_PAGE_SIZE,
  type Answer,
  type Page,
  type PageRequest,
} from '../paging/page.js';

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

@ObjectType('PageInfo', { simpleResolvers: true })
export class PageInfoType {
  @Field(() => String, { nullable: true }) startCursor!: string | null;
  @Field(() => String, { nullable: true }) endCursor!: string | null;
}

type PageInfo = Page<unknown>['pageInfo'];

const ask = (answer: Answer) => (typeof answer === 'function' ? answer() : answer);

@Resolver(() => PageInfoType)
export class PageInfoResolver {
  @FieldResolver(() => Boolean)
  hasNextPage(@Root() info: PageInfo) {
    return ask(info.hasNextPage);
  }

  @FieldResolver(() => Boolean)
  hasPreviousPage(@Root() info: PageInfo) {
    return ask(info.hasPreviousPage);
  }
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
