// The page's requests. Pools are read and tuned through Actuator, as an operator would.

const ANSWER_MILLIS = 5_000;

/** A full pool may hold a send for as long as its policy likes. */
const SEND_MILLIS = 180_000;

/** A browser has six connections to a server, and the polling and the release need theirs. */
const MOST_SENDS = 3;
let sends = 0;

async function request(path, options, patience = ANSWER_MILLIS) {
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(patience) });
  const text = await response.text();
  const body = text ? JSON.parse(text) : null;
  if (!response.ok) {
    throw new Error(body?.detail ?? body?.message ?? `HTTP ${response.status}`);
  }
  return body;
}

export async function readPools() {
  return Object.values((await request('actuator/pools')).pools);
}

/** Gives a timer's running totals. */
export async function readTimer(meter, pool) {
  const { measurements } = await request(`actuator/metrics/${meter}?tag=name:${encodeURIComponent(pool)}`);
  const value = (statistic) => measurements.find((m) => m.statistic === statistic).value;
  return { count: value('COUNT'), seconds: value('TOTAL_TIME') };
}

export function readAlarms() {
  return request('alarms');
}

export function tune(pool, settings) {
  return request(`actuator/pools/${encodeURIComponent(pool)}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(settings),
  });
}

export async function send(pool, action) {
  if (sends === MOST_SENDS) {
    throw new Error(`Not sent: ${MOST_SENDS} earlier sends are still under way.`);
  }
  sends++;
  try {
    return await request(`demo/${encodeURIComponent(pool)}/${action}`, { method: 'POST' }, SEND_MILLIS);
  } finally {
    sends--;
  }
}

export function release(pool) {
  return request(`demo/${encodeURIComponent(pool)}/release`, { method: 'POST' });
}

export function readCarrier() {
  return request('carrier');
}

export function changeCarrier(mode) {
  return request(`carrier/${mode}`, { method: 'POST' });
}
