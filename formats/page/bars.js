// Upright bars with an axis, in groups that are named below them.
import { readout } from "./detail.js";
import { chartCard, element, KeyboardGroup, keysAlong, percent } from "./dom.js";
import { FlatTable } from "./flat_table.js";

const MAX_NUMBERED = 12;

// Places an element across the bars [from, to).
function across(node, from, to, count) {
  Object.assign(node.style, { left: percent(from / count), width: percent((to - from) / count) });
  return node;
}

function lineAcross({ height, text, from, to }, top, count) {
  const line = element("div", { className: to > from ? "level" : "tick" }, element("span", {}, text));
  line.style.setProperty("--height", percent(height / top));
  return to > from ? across(line, from, to, count) : line;
}

// The stretches of bars that have one name.
function groupsOf(names) {
  const starts = [...names.keys()].filter((bar) => names[bar] !== names[bar - 1]);
  return starts.map((from, i) => ({ name: names[from], from, to: starts[i + 1] ?? names.length }));
}

// Each group starts anew, and has only the numbers that there is room for.
function numbersUnder(texts, groups) {
  const step = Math.ceil(texts.length / MAX_NUMBERED);
  const places = [];
  for (const { from, to } of groups) for (let bar = from; bar + step / 2 <= to; bar += step) places.push(bar);
  return places.map((bar) => across(element("div", {}, element("span", {}, texts[bar])), bar, bar + 1, texts.length));
}

function namesUnder(groups, count) {
  return groups.map(({ name, from, to }) => across(element("div", { title: name }, element("bdi", {}, name)), from, to, count));
}

export function barsCard(chart) {
  const flat = new FlatTable(chart.flat);
  const [heights, numbers, groupNames, ...remarks] = flat.columns;
  const groups = groupsOf(groupNames.texts);
  const top = Math.max(...chart.lines.map((line) => line.height));
  const figures = (bar) => [heights, ...remarks].map(({ texts }) => texts[bar]).filter(Boolean).join(", ");
  const bars = flat.names.map((name, bar) => {
    const fill = element("i");
    fill.style.height = percent(heights.values[bar] / top);
    const ariaLabel = `${name}: ${figures(bar)}`;
    return element("div", { className: `bar ${flat.tones[bar]}`, role: "img", tabIndex: -1, ariaLabel }, fill);
  });
  const lines = chart.lines.map((line) => lineAcross(line, top, bars.length));
  const plot = element("div", { className: "plot", role: "group", ariaLabel: chart.title }, ...lines, ...bars);
  new KeyboardGroup(plot, ".bar", keysAlong(bars)).setStop(bars[0]);

  const axes = element("div", { className: "axes" }, plot,
    element("div", { className: "numbers" }, element("b", {}, numbers.title), ...numbersUnder(numbers.texts, groups)),
    element("div", { className: "groups" }, ...namesUnder(groups, bars.length)));
  axes.style.setProperty("--count", bars.length);
  const { line, show } = readout(plot, bars, (bar) => [`${flat.names[bar]}: `, element("b", {}, figures(bar))]);
  show(bars[heights.values.indexOf(Math.max(...heights.values))]);
  return chartCard(chart, axes, line);
}
