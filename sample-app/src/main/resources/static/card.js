import { act, tune } from './api.js';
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
  release: 'Released the stuck tasks.',
};

function describeBurst(outcomes) {
  const fates = outcomes.map(({ fate, heldMillis }) =>
    fate === 'ACCEPTED' && heldMillis >= HELD_MILLIS ? 'held' : fate.toLowerCase().replaceAll('_', '-'));
  const tasks = element('ol', 'tasks');
  tasks.append(...fates.map((fate, i) => Object.assign(element('li', fate, i + 1), { title: FATES[fate] })));
  const tally = [...new Set(fates)].map((fate) => `${fates.filter((f) => f === fate).length} ${FATES[fate]}`);
  return [tasks, element('span', 'tally', tally.join(', '))];
}

function statusOf({ settings, stats }) {
  if (stats.stalled) return 'stalled';
  if (stats.activeCount >= settings.maxSize && stats.queueRemaining === 0) return 'full';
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

  constructor(name, parent) {
    this.#root.id = `pool-${name}`;
    this.#find('h2').textContent = name;
    this.#find('[name=rejectionPolicy]').append(...Object.keys(POLICIES).map((policy) => new Option(policy)));
    parent.append(this.#root);

    this.#load = new LiveChart(this.#find('.load'), 'Threads and tasks', [
      ['threads', '--threads', 'steps'],
      ['queued', '--queue', 'steps'],
      ['rejected', '--bad', 'bars'],
    ]);
    this.#times = new LiveChart(this.#find('.times'), 'Seconds per task', [
      ['waiting', '--queue', 'dots'],
      ['running', '--threads', 'dots'],
    ]);

    for (const button of this.#root.querySelectorAll('[data-action]')) {
      const { action } = button.dataset;
      button.onclick = () => this.#report(button, async () => {
        const answer = await act(name, action);
        return action === 'burst' ? describeBurst(answer) : [SENT[action]];
      });
    }
    this.#find('form').onsubmit = (event) => {
      event.preventDefault();
      this.#report(this.#find('form button'), async () => {
        await tune(name, Object.fromEntries(new FormData(event.target)));
        return ['Applied to the running pool.'];
      });
    };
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
    drawStages(this.#find('.stages'), pool, rejected > 0);
    this.#load.add(stats.poolSize, stats.queueSize, rejected || null);
    this.#times.add(meanSeconds(wait, last.wait), meanSeconds(run, last.run));

    // Only a setting that changed on the server may overwrite what the user is typing.
    for (const field of this.#root.querySelectorAll('form [name]')) {
      if (settings[field.name] !== last.settings?.[field.name]) {
        field.value = settings[field.name];
      }
    }
  }

  /** Keeps a button disabled while its request runs, then shows the result or the refusal. */
  async #report(button, request) {
    const result = this.#find('.result');
    button.disabled = true;
    result.replaceChildren('Sending…');
    try {
      result.replaceChildren(...await request());
    } catch (failure) {
      result.replaceChildren(element('span', 'error', failure.message));
    } finally {
      button.disabled = false;
    }
  }

  #find(selector) {
    return this.#root.querySelector(selector);
  }
}
