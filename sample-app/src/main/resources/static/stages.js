// Draws the four stages of admission.
import { element } from './dom.js';

const MOST_SLOTS = 40;

export const POLICIES = {
  'abort': 'The caller gets an exception.',
  'block': 'The caller waits for room.',
  'discard': 'The new task is dropped.',
  'discard-oldest': 'The oldest waiting task is dropped.',
  'caller-runs': 'The caller runs the task itself.',
};

function drawSlots(stage, text, places, kindOf) {
  stage.querySelector('output').textContent = text;
  const slots = Array.from({ length: Math.min(places, MOST_SLOTS) }, (_, i) => element('i', `slot ${kindOf(i)}`));
  stage.querySelector('.slots').replaceChildren(...slots);
}

/** Draws threads number `from` up to `to`. The pool itself marks no thread as core or extra. */
function drawThreads(stage, from, to, { activeCount, poolSize }, note = '') {
  const places = to - from;
  const busy = Math.min(Math.max(activeCount - from, 0), places);
  const kindOf = (i) => (i < busy ? 'busy' : from + i < poolSize ? 'idle' : '');
  drawSlots(stage, places ? `${busy} of ${places} busy${note}` : 'none', places, kindOf);
}

export function drawStages(stages, { settings, stats }, rejecting, sending) {
  const [core, queue, extra, policy] = ['.core', '.queue', '.extra', '.policy'].map((s) => stages.querySelector(s));
  const { coreSize, queueCapacity, growth, rejectionPolicy } = settings;

  drawThreads(core, 0, coreSize, stats);
  drawThreads(extra, coreSize, Math.max(stats.limit, stats.poolSize), stats, stats.poolSize > stats.limit ? ', draining' : '');
  const waiting = queueCapacity < 0 ? ' waiting'
    : stats.queueSize > queueCapacity ? ` waiting, draining to ${queueCapacity}` : ` of ${queueCapacity} waiting`;
  const places = Math.max(queueCapacity, stats.queueSize);
  drawSlots(queue, `${stats.queueSize}${waiting}`, places, (i) => (i < stats.queueSize ? 'waiting' : ''));

  policy.querySelector('h3').textContent = rejectionPolicy;
  policy.querySelector('output').textContent = `${stats.rejectedCount} rejected`;
  const holding = sending && rejectionPolicy === 'block' && stats.queueRemaining === 0;
  policy.querySelector('p').textContent = holding ? 'A caller is waiting for room now.' : POLICIES[rejectionPolicy];
  policy.classList.toggle('acting', rejecting || holding);

  const second = growth === 'queue-first' ? queue : extra;
  if (core.nextElementSibling !== second) {
    core.after(second);
  }
}
