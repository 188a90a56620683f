// Polls the server and keeps one card per pool up to date.
import { changeCarrier, readAlarms, readCarrier, readPools, readTimer } from './api.js';
import { PoolCard } from './card.js';
import { element } from './dom.js';

const POLL_MILLIS = 300;
const cards = new Map();
const carrier = document.getElementById('carrier');
let carrierMode;

carrier.onchange = (event) => changeCarrier(event.target.value);

async function refreshPool(pool) {
  if (!cards.has(pool.name)) {
    cards.set(pool.name, new PoolCard(pool.name, document.getElementById('pools')));
    if (pool.name === 'shipping') {
      document.querySelector('#pool-shipping .reason').before(carrier);
      carrier.hidden = false;
    }
  }
  const [wait, run] = await Promise.all([readTimer('executor.idle', pool.name), readTimer('executor', pool.name)]);
  cards.get(pool.name).show(pool, wait, run);
}

async function refreshAlarms() {
  const lines = (await readAlarms()).map(({ time, thread, cause }) =>
    element('li', '', `${new Date(time).toLocaleTimeString()} on ${thread}: ${cause}`));
  const list = document.getElementById('alarms');
  // Left alone while nothing is new, so that its text can be selected.
  if (list.textContent !== lines.map((line) => line.textContent).join('')) {
    list.replaceChildren(...lines);
  }
}

async function refreshCarrier() {
  const mode = await readCarrier();
  if (mode !== carrierMode) {
    carrierMode = mode;
    carrier.querySelector(`[value=${mode}]`).checked = true;
  }
}

async function poll() {
  const offline = document.getElementById('offline');
  try {
    await Promise.all([...(await readPools()).map(refreshPool), refreshAlarms(), refreshCarrier()]);
    offline.hidden = true;
  } catch (failure) {
    offline.textContent = `The sample does not answer (${failure.message}). Trying again…`;
    offline.hidden = false;
  }
  setTimeout(poll, POLL_MILLIS);
}

poll();
