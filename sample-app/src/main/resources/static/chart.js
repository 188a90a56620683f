import uPlot from './webjars/uplot/dist/uPlot.esm.js';

const WINDOW_SECONDS = 30;
const HEIGHT = 112;

const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const axis = () => ({ stroke: color('--muted'), grid: { stroke: color('--ground') }, ticks: { show: false } });

const shapes = {
  steps: (stroke) => ({ stroke, width: 2, fill: `${stroke}18`, paths: uPlot.paths.stepped({ align: 1 }), points: { show: false } }),
  line: (stroke) => ({ stroke, width: 1, dash: [4, 3], paths: uPlot.paths.stepped({ align: 1 }), points: { show: false } }),
  bars: (stroke) => ({ stroke, fill: stroke, paths: uPlot.paths.bars({ size: [1, 4, 3] }), points: { show: false } }),
  dots: (stroke) => ({ stroke, paths: () => null, points: { show: true, size: 6, fill: stroke } }),
};

/** A chart of the last half minute that follows its container's width. */
export class LiveChart {
  #plot;
  #samples = [];

  /** Each series is a label, the CSS variable of its colour, and a shape. */
  constructor(container, title, series) {
    this.#plot = new uPlot({
      title,
      width: container.clientWidth,
      height: HEIGHT,
      padding: [8, 14, 0, 0],
      cursor: { show: false },
      legend: { live: false },
      scales: {
        x: { time: false, range: [-WINDOW_SECONDS, 0] },
        y: { range: (plot, min, max) => [0, Math.max(4, Math.ceil(max * 1.1))] },
      },
      axes: [
        { ...axis(), size: 22, incrs: [10], values: (plot, ticks) => ticks.map((s) => (s ? `${s} s` : 'now')) },
        { ...axis(), size: 30, space: 16, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000] },
      ],
      series: [{}, ...series.map(([label, variable, shape]) => ({ label, ...shapes[shape](color(variable)) }))],
    }, [[], ...series.map(() => [])], container);
    new ResizeObserver(() => this.#plot.setSize({ width: container.clientWidth, height: HEIGHT })).observe(container);
  }

  /** Appends one value per series; null draws nothing. */
  add(...values) {
    const now = performance.now() / 1000;
    this.#samples = [...this.#samples.filter(({ time }) => time > now - WINDOW_SECONDS), { time: now, values }];
    this.#plot.setData([
      this.#samples.map(({ time }) => time - now),
      ...values.map((_, series) => this.#samples.map((sample) => sample.values[series])),
    ]);
  }
}
