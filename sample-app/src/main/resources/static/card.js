import { release, send, tune } from './api.js';
import { LiveChart } from './chart.js';
import { element } from './dom.js';
import { POLICIES, drawStages } from './stages.js';

/** A submit call that took this long was waiting for room. */
const HELD_MILLIS = 250;

const FATES = {
  'accepted': 'accepted',
  'held': 'accepted after a wait',
  'ran-on-caller': 'ran on the caller',
  'refused': 'refused',
  'dropped': 'dropped',
};

const SENT = {
  fail: 'Sent a failing task. When it runs, the alarm bean hears of it: see the foot of the page.',
  stick: 'Sent a task that holds its thread until you release it.',
};

function describeBurst(outcomes) {
  const fates = outcomes.map(({ fate, heldMillis }) =>
    fate === 'ACCEPTED' && heldMillis >= HELD_MILLIS ? 'held' : fate.toLowerCase().replaceAll('_', '-'));
  const tasks = element('ol', 'tasks');
  tasks.append(...fates.map((fate, i) => Object.assign(element('li', fate, i + 1), { title: FATES[fate] })));
  const tally = [...new Set(fates)].map((fate) => `${fates.filter((f) => f === fate).length} ${FATES[fate]}`);
  return [tasks, element('span', 'tally', tally.join(', '))];
}

function statusOf({ stats }) {
  if (stats.stalled) return 'stalled';
  if (stats.activeCount >= stats.limit && stats.queueRemaining === 0) return 'full';
  return stats.activeCount > 0 ? 'working' : 'idle';
}

/** The mean of what a timer recorded between two readings, or null if it recorded nothing. */
function meanSeconds(now, before) {
  return now.count > before.count ? (now.seconds - before.seconds) / (now.count - before.count) : null;
}

/** One pool's picture, buttons and settings. */
export class PoolCard {
  #root = document.getElementById('pool').content.firstElementChild.cloneNode(true);
  #load;
  #times;
  #last;
  #sends = 0;

  constructor(name, parent) {
    this.#root.id = `pool-${name}`;
    this.#find('h2').textContent = name;
    this.#find('[name=rejectionPolicy]').append(...Object.keys(POLICIES).map((policy) => new Option(policy)));
    parent.append(this.#root);

    this.#load = new LiveChart(this.#find('.load'), 'Threads and tasks', [
      ['threads', '--threads', 'steps'],
      ['limit', '--good', 'line'],
      ['queued', '--queue', 'steps'],
      ['rejected', '--bad', 'bars'],
    ]);
    this.#times = new LiveChart(this.#find('.times'), 'Seconds per task', [
      ['waiting', '--queue', 'dots'],
      ['running', '--threads', 'dots'],
    ]);

    for (const button of this.#root.querySelectorAll('[data-action]')) {
      const { action } = button.dataset;
      button.onclick = () => this.#report(button, '.result', () => this.#act(name, action));
    }
    this.#find('[name=rejectionPolicy]').onchange = () => this.#offerBlockTimeout();
    this.#find('form').onsubmit = (event) => {
      event.preventDefault();
      this.#report(this.#find('form button'), '.applied', () => this.#apply(name));
    };
  }

  async #act(name, action) {
    if (action === 'release') {
      return [(await release(name)).anyStuck ? 'Released the stuck tasks.' : 'No task was stuck.'];
    }
    this.#sends++;
    try {
      const answer = await send(name, action);
      return action === 'burst' ? describeBurst(answer) : [SENT[action]];
    } finally {
      this.#sends--;
    }
  }

  async #apply(name) {
    try {
      await tune(name, Object.fromEntries(new FormData(this.#find('form'))));
      return ['Applied to the running pool.'];
    } catch (refusal) {
      this.#fillForm(this.#last.settings, {});
      throw refusal;
    }
  }

  /** Only a setting that changed on the server may overwrite what the user is typing. */
  #fillForm(settings, before) {
    for (const field of this.#root.querySelectorAll('form [name]')) {
      // The pool forgets its block timeout under another policy, so the form keeps it.
      const kept = field.name === 'blockTimeout' && settings.rejectionPolicy !== 'block' && field.value;
      if (settings[field.name] !== before[field.name] && !kept) {
        field.value = settings[field.name];
      }
    }
    this.#offerBlockTimeout();
  }

  #offerBlockTimeout() {
    this.#find('[name=blockTimeout]').disabled = this.#find('[name=rejectionPolicy]').value !== 'block';
  }

  show(pool, wait, run) {
    const { settings, stats } = pool;
    const last = this.#last ?? { stats, wait, run };
    this.#last = { settings, stats, wait, run };
    const rejected = Math.max(stats.rejectedCount - last.stats.rejectedCount, 0);

    const status = statusOf(pool);
    if (this.#find('.status').textContent !== status) {
      Object.assign(this.#find('.status'), { className: `status ${status}`, textContent: status });
    }
    this.#find('.totals').textContent = `${stats.completedCount} run · ${stats.failedCount} failed · ${stats.droppedCount} dropped`;
    drawStages(this.#find('.stages'), pool, rejected > 0, this.#sends > 0 && status !== 'idle');
    const adaptive = settings.growth === 'adaptive';
    this.#find('.reason').textContent = adaptive ? `Limit ${stats.limitReason}.` : '';
    this.#load.add(stats.poolSize, adaptive ? stats.limit : null,  stats.queueSize, rejected || null);
    this.#times.add(meanSeconds(wait, last.wait), meanSeconds(run, last.run));
    this.#fillForm(settings, last.settings ?? {});
  }

  /** Shows the result of a button's request, or the refusal. A disabled button would lose the focus. */
  async #report(button, line, request) {
    if (button.ariaDisabled === 'true') return;
    const result = this.#find(line);
    button.ariaDisabled = 'true';
    result.replaceChildren('Sending…');
    try {
      result.replaceChildren(...await request());
    } catch (failure) {
      result.replaceChildren(element('span', 'error', failure.message));
    } finally {
      button.ariaDisabled = 'false';
    }
    if (line === '.applied') result.scrollIntoView({ block: 'nearest' });
  }

  #find(selector) {
    return this.#root.querySelector(selector);
  }
}
