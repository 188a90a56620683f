// The page's requests. Pools are read and tuned through Actuator, as an operator would.

async function request(path, options) {
  const response = await fetch(path, options);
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

export function act(pool, action) {
  return request(`demo/${encodeURIComponent(pool)}/${action}`, { method: 'POST' });
}
