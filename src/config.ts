import { z } from 'zod';
import { UsageError } from './errors.js';
import { WEBHOOK_SETTINGS, webhookFault } from './events/settings.js';
import { REACTION_NAME } from './reactions/names.js';

/** What `createFreshet` takes. docs/configuration.md gives the environment variable for each. */
export interface FreshetConfig {
  /** PostgreSQL 15 or later. */
  databaseUrl: string;
  /** Where Freshet's tables live. By default where they already are, else `public` if it is unused, else `freshet`. */
  databaseSchema?: string;
  /** Connections to PostgreSQL from this process. Default 10. */
  databasePoolSize?: number;
  /** Turn off behind a pooler that rejects named prepared statements. Default true. */
  preparedStatements?: boolean;
  /** Up to 16 streaming standbys of that database, which take reads off it whenever they are current. */
  replicaUrls?: string[];
  /** Redis 7 or later, or Valkey. Without it, delivery is by pull. */
  redisUrl?: string;
  /** Takes `redisUrl` as a seed node of a Redis Cluster. */
  redisCluster?: boolean;
  /** The authority that signed the certificate of a `rediss://` server: PEM, or the path of a PEM file. */
  redisCa?: string;
  /** An HS256 secret of 32 characters or more. Serving the API needs this or `jwksUrl`. */
  jwtSecret?: string;
  /** An identity provider's key set. Needs `jwtIssuer` and `jwtAudience`. */
  jwksUrl?: string;
  jwtIssuer?: string;
  /** One or more, separated by commas. */
  jwtAudience?: string;
  /** The claim that names the audience in a token without `aud`. By default, such a token is refused. */
  jwtAudienceClaim?: 'aud' | 'azp' | 'client_id';
  /** The claim and value that make an admin, such as `roles=admin`. Default `scope=freshet:admin`. */
  jwtAdminClaim?: string;
  /** Default 127.0.0.1. */
  host?: string;
  /** Default 4000; 0 takes a free port. */
  port?: number;
  /** Whether this process serves the API, does the background work, or both (the default). */
  role?: 'all' | 'api' | 'worker';
  /** Default `hybrid`. */
  delivery?: 'hybrid' | 'push' | 'pull';
  /** Entries cached for each reader. It never limits history. Default 800. */
  inboxSize?: number;
  /** In hybrid, an author with more followers than this is always pulled. Default 1000. */
  pushLimit?: number;
  /** The newest log entries that each node keeps in memory. Default 100,000. */
  recentEntries?: number;
  /** Roughly how much memory each node gives to cached posts, users and follows. Default 256. */
  cacheMb?: number;
  /** How long the log is kept, and so how far back a subscription can resume. Default 30. */
  retentionDays?: number;
  /** Posts in each pool of recommendations. Default 100,000. */
  recommendationPoolSize?: number;
  /** Names that count as reactions beside `like` and emoji. None by default. */
  reactions?: string[];
  /** The mutations that users' own tokens may call, by name. By default, all but `createGroup`. */
  clientWrites?: 'all' | 'none' | string[];
  /** False refuses callers without a token. Default true. */
  anonymous?: boolean;
  /** Who may find a user by their external id, and read it. Default `lookup`. */
  externalIds?: 'lookup' | 'private' | 'public';
  /** Where the workers post events. Needs `webhookSecret`. */
  webhookUrl?: string;
  /** Signs each request to `webhookUrl`, as Standard Webhooks describes. It starts with `whsec_`. */
  webhookSecret?: string;
  /** The types of event to post. By default, all but `reaction.*`. */
  webhookTypes?: string[];
  /** Operations a minute for each user, across all nodes. Default 6000 reads and 600 writes. */
  rateLimit?: 'off' | { reads?: number; writes?: number };
  /** The caller's place in X-Forwarded-For, from the right. By default, private addresses are passed over. */
  trustedProxyHops?: number;
  /** Origins whose pages may call the API. Default `['*']`: tokens are never sent ambiently. */
  corsOrigins?: string[];
  /** Default true. */
  introspection?: boolean;
  /** Default `info`. */
  logLevel?: 'trace' | 'debug' | 'info' | 'warn' | 'error' | 'silent';
}

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, error).max(max, error);
};
const url = (...schemes: string[]) =>
  z
    .string({ error: 'is required' })
    .regex(new RegExp(`^(${schemes.join('|')})://`), `must be a URL that starts with ${schemes[0]}://`);
const oneOf = <const Values extends readonly [string, ...string[]]>(...values: Values) =>
  z.enum(values, { error: `must be one of ${values.join(', ')}` });
const flag = z.boolean({ error: 'must be true or false' });

const MAX_REPLICAS = 16;
const REPLICAS_ERROR =
  'must list URLs that start with postgresql://, separated by commas, with %2C for a comma inside one';
/** A second URL would be read as part of a database's name, and an error would then show its password. */
const ONE_POSTGRES_URL = /^postgres(ql)?:\/\/(?!.*postgres(ql)?:\/\/)/s;

const settings = z.strictObject({
  // The query string is exempt here, since a parameter of a working URL may hold any text.
  databaseUrl: url('postgresql', 'postgres').refine(
    (text) => !/.postgres(ql)?:\/\//s.test(text.split('?')[0] ?? ''),
    'must be one URL. Standbys go in FRESHET_REPLICA_URLS',
  ),
  databaseSchema: z
    .string()
    .regex(
      /^(?!pg_)[\w-]{1,63}$/,
      'must be 1 to 63 letters, digits, underscores or hyphens, and not begin with pg_',
    )
    .optional(),
  databasePoolSize: whole(1, 1000).default(10),
  preparedStatements: flag.default(true),
  replicaUrls: z
    .array(z.string({ error: REPLICAS_ERROR }).regex(ONE_POSTGRES_URL, REPLICAS_ERROR), {
      error: REPLICAS_ERROR,
    })
    .max(MAX_REPLICAS, `must list at most ${MAX_REPLICAS} URLs`)
    .default([]),
  redisUrl: url('redis', 'rediss').optional(),
  redisCluster: flag.default(false),
  redisCa: z.string().optional(),
  jwtSecret: z.string().min(32, 'must have 32 characters or more').optional(),
  jwksUrl: url('https', 'http').refine(URL.canParse.bind(URL), 'must be a URL').optional(),
  jwtIssuer: z.string().optional(),
  jwtAudience: z
    .string()
    .refine((text) => !text || !asList(text).includes(''), 'must list audiences, separated by commas')
    .optional(),
  jwtAudienceClaim: oneOf('aud', 'azp', 'client_id').default('aud'),
  jwtAdminClaim: z
    .string()
    .regex(/^[^=\s]+(=\S.*)?$/, 'must be a claim and its value, such as roles=admin')
    .default('scope=freshet:admin'),
  host: z.string().default('127.0.0.1'),
  port: whole(0, 65_535).default(4000),
  role: oneOf('all', 'api', 'worker').default('all'),
  delivery: oneOf('hybrid', 'push', 'pull').default('hybrid'),
  inboxSize: whole(1, 100_000).default(800),
  pushLimit: whole(0, 2 ** 31 - 1).default(1000),
  recentEntries: whole(0, 10_000_000).default(100_000),
  cacheMb: whole(1, 65_536).default(256),
  retentionDays: whole(1, 365).default(30),
  recommendationPoolSize: whole(1, 1_000_000).default(100_000),
  reactions: z
    .array(z.string().regex(REACTION_NAME, 'must list names of 1 to 32 ASCII letters, digits, _, + or -'))
    .default([]),
  clientWrites: z
    .union([z.enum(['all', 'none']), z.array(z.string())], {
      error: 'must be all, none or a list of mutations',
    })
    .optional(),
  anonymous: flag.default(true),
  externalIds: oneOf('lookup', 'private', 'public').default('lookup'),
  ...WEBHOOK_SETTINGS,
  rateLimit: z
    .union(
      [
        z.literal('off'),
        z.strictObject({ reads: whole(1, 1e9).default(6000), writes: whole(1, 1e9).default(600) }),
      ],
      { error: 'must be off, or operations a minute such as reads=6000,writes=600' },
    )
    .prefault({}),
  trustedProxyHops: whole(0, 16).optional(),
  corsOrigins: z
    .array(
      z.string().regex(/^(\*|[a-z][\w+.-]*:\/\/[^/\s]+)$/, 'must list origins such as https://app.example'),
    )
    .default(['*']),
  introspection: flag.default(true),
  logLevel: oneOf('trace', 'debug', 'info', 'warn', 'error', 'silent').default('info'),
}) satisfies z.ZodType<unknown, FreshetConfig>;

/** The settings, checked and with their defaults. */
export type Config = z.output<typeof settings>;
type Setting = keyof Config;

const asText = (text: string) => text;
const asFlag = (text: string) => ({ true: true, false: false })[text.toLowerCase()] ?? text;
const asList = (text: string) => text.split(',').map((item) => item.trim());
const asWrites = (text: string) => (text === 'all' || text === 'none' ? text : asList(text));
const asRates = (text: string) =>
  text === 'off'
    ? text
    : Object.fromEntries(
        asList(text)
          .map((rate) => rate.split('='))
          .map(([name = '', count]) => [name, Number(count)]),
      );

export const VARIABLES: Record<Setting, [name: string, read: (text: string) => unknown]> = {
  databaseUrl: ['DATABASE_URL', asText],
  databaseSchema: ['FRESHET_DATABASE_SCHEMA', asText],
  databasePoolSize: ['FRESHET_DATABASE_POOL_SIZE', Number],
  preparedStatements: ['FRESHET_PREPARED_STATEMENTS', asFlag],
  replicaUrls: ['FRESHET_REPLICA_URLS', (text) => asList(text).filter(Boolean)],
  redisUrl: ['REDIS_URL', asText],
  redisCluster: ['FRESHET_REDIS_CLUSTER', asFlag],
  redisCa: ['FRESHET_REDIS_CA', asText],
  jwtSecret: ['FRESHET_JWT_SECRET', asText],
  jwksUrl: ['FRESHET_JWKS_URL', asText],
  jwtIssuer: ['FRESHET_JWT_ISSUER', asText],
  jwtAudience: ['FRESHET_JWT_AUDIENCE', asText],
  jwtAudienceClaim: ['FRESHET_JWT_AUDIENCE_CLAIM', asText],
  jwtAdminClaim: ['FRESHET_JWT_ADMIN_CLAIM', asText],
  host: ['HOST', asText],
  port: ['PORT', Number],
  role: ['FRESHET_ROLE', asText],
  delivery: ['FRESHET_DELIVERY', asText],
  inboxSize: ['FRESHET_INBOX_SIZE', Number],
  pushLimit: ['FRESHET_PUSH_LIMIT', Number],
  recentEntries: ['FRESHET_RECENT_ENTRIES', Number],
  cacheMb: ['FRESHET_CACHE_MB', Number],
  retentionDays: ['FRESHET_RETENTION_DAYS', Number],
  recommendationPoolSize: ['FRESHET_RECOMMENDATION_POOL_SIZE', Number],
  reactions: ['FRESHET_REACTIONS', asList],
  clientWrites: ['FRESHET_CLIENT_WRITES', asWrites],
  anonymous: ['FRESHET_ANONYMOUS', asFlag],
  externalIds: ['FRESHET_EXTERNAL_IDS', asText],
  webhookUrl: ['FRESHET_WEBHOOK_URL', asText],
  webhookSecret: ['FRESHET_WEBHOOK_SECRET', asText],
  webhookTypes: ['FRESHET_WEBHOOK_TYPES', asList],
  rateLimit: ['FRESHET_RATE_LIMIT', asRates],
  trustedProxyHops: ['FRESHET_TRUSTED_PROXY_HOPS', Number],
  corsOrigins: ['FRESHET_CORS_ORIGINS', asList],
  introspection: ['FRESHET_INTROSPECTION', asFlag],
  logLevel: ['FRESHET_LOG_LEVEL', asText],
};

/** Checks settings that a program gives. */
export function resolveConfig(input: FreshetConfig): Config {
  return check(input, (setting) => setting);
}

/** Reads the settings from the environment, where an empty variable counts as unset. */
export function configFromEnv(env: NodeJS.ProcessEnv, overrides: Partial<FreshetConfig> = {}): Config {
  const input: Record<string, unknown> = {};
  for (const [setting, [name, read]] of Object.entries(VARIABLES)) {
    const text = env[name];
    if (text) input[setting] = read(text);
  }
  return check({ ...input, ...overrides }, (setting) => VARIABLES[setting][0]);
}

function check(input: unknown, nameOf: (setting: Setting) => string): Config {
  const { data: config, error } = settings.safeParse(input);
  if (error) {
    const problems = error.issues.map(({ path: [setting], message }) =>
      setting ? `${nameOf(setting as Setting)} ${message}.` : `${message}.`,
    );
    throw new UsageError(problems.join('\n'));
  }
  if (config.jwksUrl && !(config.jwtIssuer && config.jwtAudience)) {
    throw new UsageError(
      `${nameOf('jwksUrl')} needs ${nameOf('jwtIssuer')} and ${nameOf('jwtAudience')}, ` +
        'or tokens that the provider made for other applications would pass.',
    );
  }
  if (config.redisCa && config.redisUrl?.startsWith('redis:')) {
    throw new UsageError(
      `${nameOf('redisCa')} is for TLS, so ${nameOf('redisUrl')} must start with rediss://.`,
    );
  }
  const fault = webhookFault(config, nameOf);
  if (fault) throw new UsageError(fault);
  return config.redisUrl ? config : { ...config, delivery: 'pull' };
}
