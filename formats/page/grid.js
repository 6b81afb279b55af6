// A grid of cells, each darker the more it holds.
import { readout } from "./detail.js";
import { chartCard, element, KeyboardGroup, keysAlong, percent } from "./dom.js";
import { FlatTable } from "./flat_table.js";

const MAX_TITLES = 10;

export function gridCard(chart) {
  const { names, columns, keys } = new FlatTable(chart.flat);
  const places = names.flatMap((name, row) => columns.map((column) => (
    { words: `${name}, ${keys.toLowerCase()} ${column.title}: `, text: column.texts[row], value: column.values[row] })));
  const most = Math.max(...places.map(({ value }) => value));
  const cells = places.map(({ words, text, value }) => {
    const cell = element("i", { className: "patch", role: "img", tabIndex: -1, ariaLabel: words + text });
    cell.style.setProperty("--share", percent(value / (most || 1)));
    return cell;
  });
  const stride = Math.ceil(columns.length / MAX_TITLES);
  const titles = columns.map(({ title }, i) => element("span", { className: "hint" }, i % stride === 0 ? title : ""));
  const rows = names.flatMap((name, row) => [element("span", {}, name), ...cells.slice(row * columns.length, (row + 1) * columns.length)]);
  const plot = element("div", { className: "patches", role: "group", ariaLabel: chart.title }, element("b", {}, keys), ...titles, ...rows);
  plot.style.setProperty("--count", columns.length);
  new KeyboardGroup(plot, ".patch", keysAlong(cells)).setStop(cells[0]);
  const { line, show } = readout(plot, cells, (i) => [places[i].words, element("b", {}, places[i].text)]);
  show(cells[places.findIndex(({ value }) => value === most)]);
  return chartCard(chart, plot, line);
}
