const TOAST_MS = 5000;

export async function demoUsers() {
  const response = await fetch('/demo/session');
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body.users;
}

/** Asked for at each connection, as an app would ask its own backend. */
export async function freshToken({ externalId }) {
  return (await demoUsers()).find((user) => user.externalId === externalId)?.token;
}

/** Gives the value of the operation's first field. */
export async function request(user, query, variables) {
  const send = () =>
    fetch('/graphql', {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${user.token}` },
      body: JSON.stringify({ query, variables }),
    }).then((response) => response.json());
  let { data, errors } = await send();
  if (errors?.[0].extensions?.code === 'UNAUTHENTICATED') {
    user.token = await freshToken(user);
    ({ data, errors } = await send());
  }
  if (errors) throw new Error(errors[0].message);
  return Object.values(data)[0];
}

let toastTimer;

export function showError({ message }) {
  const toast = document.querySelector('.toast');
  Object.assign(toast, { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
}

/** Wraps a read so that a burst of calls makes two at most, one after the other. */
export function coalesced(read) {
  let running = Promise.resolve();
  let next;
  return () =>
    (next ??= running =
      running
        .then(() => {
          next = undefined;
          return read();
        })
        .catch(showError));
}
