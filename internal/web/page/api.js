// The worker's API. Paths are relative, so the page also works under a proxy's prefix.

const tokenKey = "pushbox-token";

// The token is not a cookie, which a browser would also send to other ports of this host.
export const setToken = (token) => sessionStorage.setItem(tokenKey, token);
export const hasToken = () => sessionStorage.getItem(tokenKey) !== null;

export class Unauthorized extends Error {}

// Returns a successful reply, or throws an error that can be shown.
export async function call(path, options = {}) {
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(tokenKey)}` } : {};
  const reply = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("The worker does not answer.");
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  throw new (reply.status === 401 ? Unauthorized : Error)(error ?? `The worker answers ${reply.status}.`);
}

// Yields the JSON Lines of a reply as they arrive.
export async function* lines(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { done, value } = await reader.read().catch(() => {
      throw new Error("The reply broke off: the job was cancelled, the input is damaged, or the worker has stopped.");
    });
    if (done) return;
    const complete = (rest + value).split("\n");
    rest = complete.pop();
    for (const line of complete) yield JSON.parse(line);
  }
}
