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
function drawThreads(stage, from, to, { activeCount, poolSize }) {
  const places = to - from;
  const busy = Math.min(Math.max(activeCount - from, 0), places);
  const kindOf = (i) => (i < busy ? 'busy' : from + i < poolSize ? 'idle' : '');
  drawSlots(stage, places ? `${busy} of ${places} busy` : 'none', places, kindOf);
}

export function drawStages(stages, { settings, stats }, rejecting) {
  const [core, queue, extra, policy] = ['.core', '.queue', '.extra', '.policy'].map((s) => stages.querySelector(s));
  const { coreSize, maxSize, queueCapacity, growth, rejectionPolicy } = settings;

  drawThreads(core, 0, coreSize, stats);
  drawThreads(extra, coreSize, Math.max(maxSize, stats.poolSize), stats);
  const limit = queueCapacity < 0 ? '' : ` of ${queueCapacity}`;
  const places = Math.max(queueCapacity, stats.queueSize);
  drawSlots(queue, `${stats.queueSize}${limit} waiting`, places, (i) => (i < stats.queueSize ? 'waiting' : ''));

  policy.querySelector('h3').textContent = rejectionPolicy;
  policy.querySelector('output').textContent = `${stats.rejectedCount} rejected`;
  policy.querySelector('p').textContent = POLICIES[rejectionPolicy];
  policy.classList.toggle('acting', rejecting);

  const second = growth === 'threads-first' ? extra : queue;
  if (core.nextElementSibling !== second) {
    core.after(second);
  }
}
