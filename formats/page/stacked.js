// A level bar for each row, divided into its parts.
import { figuresOf, readout } from "./detail.js";
import { chartCard, element, KeyboardGroup, keysAlong, percent } from "./dom.js";
import { FlatTable } from "./flat_table.js";

export function stackedCard(chart) {
  const flat = new FlatTable(chart.flat);
  const [lengths, ...parts] = flat.columns;
  const longest = Math.max(1, ...lengths.values);
  const colourOf = (part) => `colour-${chart.firstColour + parts.indexOf(part)}`;

  const piece = (part, row) => {
    const made = element("i", { className: colourOf(part) }, element("span", {}, part.texts[row]));
    made.style.flexGrow = part.values[row];
    return made;
  };
  const stack = (name, row) => {
    const label = element("span", { className: "label", title: name }, name);
    if (flat.isNote(row)) return element("div", { className: "note hint" }, label);
    const pieces = element("div", { className: "pieces" }, ...parts.map((part) => piece(part, row)));
    pieces.style.width = percent(lengths.values[row] / longest);
    const ariaLabel = [name, ...flat.columns.map(({ title, texts }) => `${title} ${texts[row]}`)].join(", ");
    return element("div", { className: "stack", role: "img", tabIndex: -1, ariaLabel }, label,
      element("div", {}, pieces), element("span", { className: "length" }, lengths.texts[row]));
  };

  const legend = parts.map((part) => element("li", { title: part.help }, element("i", { className: colourOf(part) }), part.title));
  const plot = element("div", { className: "stacks", role: "group", ariaLabel: chart.title }, ...flat.names.map(stack));
  const stacks = [...plot.querySelectorAll(".stack")];
  new KeyboardGroup(plot, ".stack", keysAlong(stacks)).setStop(stacks[0]);
  const { line, show } = readout(plot, stacks, (row) => [element("b", {}, flat.names[row]), figuresOf(flat, row)]);
  show(stacks[0]);
  return chartCard(chart, element("ul", { className: "legend" }, ...legend), plot, line);
}
