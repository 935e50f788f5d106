import { FIRST_DEMO_USER } from './demo-content.js';
import type { DemoUser } from './demo-network.js';

export interface GraphiqlTab {
  query: string;
  variables?: string;
}

const TIMELINE = `# You are signed in as a demo user: see Headers.
# Press the play button, then try the other tabs.
query Timeline {
  viewer {
    handle
  }
  timeline(first: 5) {
    edges {
      node {
        repostedBy {
          handle
        }
        post {
          author {
            handle
          }
          text
          likeCount
        }
      }
    }
    # For older items, pass endCursor as \`after\`.
    pageInfo {
      hasNextPage
      endCursor
    }
    liveCursor
  }
}
`;

const POST = `mutation Post($text: String!) {
  createPost(input: { text: $text }) {
    post {
      id
      text
      createdAt
    }
  }
}
`;

const FOLLOW = `# Adds a user's whole history to your timeline.
# The id is under Variables. Find another with:
#   { user(handle: "demo_lagoon") { id } }
mutation Follow($userId: ID!) {
  follow(userId: $userId) {
    user {
      handle
      viewerFollows
      followerCount
    }
  }
}
`;

const SUBSCRIBE = `# Start this, then post from a second browser
# window: leaving this tab stops it. To replay
# what you missed, pass a liveCursor or an
# event's cursor as \`after\`.
subscription Subscribe($after: String) {
  timelineEvents(after: $after) {
    __typename
    cursor
    ... on ItemAdded {
      edge {
        node {
          post {
            author {
              handle
            }
            text
          }
        }
      }
    }
    ... on ItemRemoved {
      itemId
    }
    ... on TimelineReset {
      reason
    }
  }
}
`;

const RECOMMEND = `# Each run gives videos that you have not seen,
# and marks them seen.
mutation Recommend {
  takeRecommendations(count: 3, kind: VIDEO) {
    posts {
      author {
        handle
      }
      text
      media {
        url
      }
    }
    exhausted
  }
}
`;

const SIGN_UP = `# This database has no demo users. Run this to
# make the one that your token names, or put
# another token under Headers. To print one:
#   npx freshet token USER_ID
mutation SignUp {
  upsertUser(input: { externalId: "${FIRST_DEMO_USER}", handle: "${FIRST_DEMO_USER}" }) {
    user {
      id
      handle
    }
  }
}
`;

/** The tabs that GraphiQL opens with, for the first of `users`. */
export function graphiqlTabs([viewer, ...others]: DemoUser[]): GraphiqlTab[] {
  const json = (variables: object) => JSON.stringify(variables, null, 2);
  return [
    ...(viewer ? [] : [{ query: SIGN_UP }]),
    { query: TIMELINE },
    { query: POST, variables: json({ text: 'Hello from GraphiQL.' }) },
    { query: FOLLOW, variables: json({ userId: others.at(-1)?.id ?? "a user's id" }) },
    { query: SUBSCRIBE, variables: json({ after: null }) },
    { query: RECOMMEND },
  ];
}
