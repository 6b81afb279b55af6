// Draws the report that stands beside this script as JSON. Names reach the page only as text nodes.
"use strict";

const report = JSON.parse(document.getElementById("report").textContent);
const byId = (id) => document.getElementById(id);
const PAGE_OF_ROWS = 500;
const FLAME_HEIGHT = 22;

// What the reader has chosen. `sort` is null for the report's own order, and -1 for the names.
const state = { table: null, sort: null, descending: true, query: "", limit: 0, zoom: null };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function duration(nanoseconds) {
  const units = [[1e9, "s"], [1e6, "ms"], [1e3, "\u00b5s"]];
  const [factor, unit] = units.find(([least]) => nanoseconds >= least) ?? [1, "ns"];
  return `${(nanoseconds / factor).toFixed(factor > 1 ? 2 : 0)} ${unit}`;
}

const columnIndex = (name) => state.table.columns.findIndex((column) => column.name === name);
const matches = (name) => name.toLowerCase().includes(state.query);
const holdsMatch = (row) => matches(row.name) || (row.rows ?? []).some(holdsMatch);

// The table

function sorted(rows) {
  if (state.sort === null) return rows;
  const value = (row) => (state.sort < 0 ? row.name : row.values[state.sort]);
  const sign = state.descending ? -1 : 1;
  return [...rows].sort((left, right) => {
    const [a, b] = [value(left), value(right)];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  });
}

// A row that only holds a match opens to show it, until the reader closes it.
function* visibleRows(parent, level, parentMatches) {
  for (const row of sorted(parent.rows)) {
    const own = parentMatches || matches(row.name);
    if (!own && !holdsMatch(row)) continue;
    const open = Boolean(row.rows) && (row.open ?? !own);
    yield { row, level, open };
    if (open) yield* visibleRows(row, level + 1, own);
  }
  if (parent.hidden) yield { note: parent.hidden, level };
}

function nameCell(name, level, share) {
  const cell = element("td", { className: "name", title: name }, name);
  cell.style.setProperty("--level", level);
  cell.style.setProperty("--share", `${100 * share}%`);
  return cell;
}

function rowElement({ row, level, open }, shareOf) {
  const name = nameCell(row.name, level, shareOf(row));
  const running = columnIndex("cum_percent");
  const inOwnOrder = level === 0 && state.sort === null;
  const cells = row.texts.map((text, i) => element("td", {}, i !== running || inOwnOrder ? text : ""));
  const line = element("tr", { className: row.values[columnIndex("verdict")] ?? "" }, name, ...cells);
  if (row.rows) {
    name.prepend(element("button", { ariaExpanded: String(open), ariaLabel: "Rows below" }));
    line.classList.add("opens");
    line.onclick = () => {
      row.open = !open;
      const position = line.sectionRowIndex;
      drawRows();
      document.querySelector("tbody").rows[position].querySelector("button").focus();
    };
  }
  return line;
}

function noteElement(note, level) {
  const cell = nameCell(note, level, 0);
  cell.colSpan = 1 + state.table.columns.length;
  return element("tr", { className: "rest" }, cell);
}

// Bars follow the column that the rows are sorted by, where that has sizes.
function barScale() {
  const { rows, columns } = state.table;
  const hasSizes = (i) => rows.some((row) => typeof row.values[i] === "number");
  const choices = [state.sort, columnIndex(report.sort), ...columns.keys()];
  const index = choices.find((i) => hasSizes(i) && !["cum_percent", "p"].includes(columns[i].name));
  const size = (row) => Math.abs(row.values[index] ?? 0);
  const largest = rows.reduce((most, row) => Math.max(most, size(row)), 0);
  return (row) => (largest > 0 ? Math.min(size(row) / largest, 1) : 0);
}

function drawRows() {
  const shareOf = barScale();
  const all = [...visibleRows(state.table, 0, false)];
  const lines = all
    .slice(0, state.limit)
    .map((entry) => (entry.note ? noteElement(entry.note, entry.level) : rowElement(entry, shareOf)));
  if (state.table.sum) {
    lines.unshift(rowElement({ row: state.table.sum, level: 0 }, () => 0));
    lines[0].classList.add("sum");
  }
  if (all.length > state.limit) {
    const more = noteElement(`Show more (${all.length - state.limit} left)`, 0);
    more.classList.add("opens");
    more.onclick = () => {
      state.limit *= 4;
      drawRows();
    };
    lines.push(more);
  }
  if (all.length === 0) lines.push(noteElement("No name matches.", 0));
  document.querySelector("tbody").replaceChildren(...lines);
}

function drawHead() {
  const heads = [{ title: report.keys, help: "" }, ...state.table.columns].map((column, position) => {
    const index = position - 1;
    const head = element("th", { title: column.help }, element("button", {}, column.title));
    const isOwn = state.sort === null && column.name === report.sort;
    if (isOwn || state.sort === index) head.ariaSort = state.descending ? "descending" : "ascending";
    head.onclick = () => {
      state.descending = isOwn || state.sort === index ? !state.descending : index >= 0;
      state.sort = index;
      drawHead();
      drawRows();
    };
    return head;
  });
  document.querySelector("thead").replaceChildren(element("tr", {}, ...heads));
}

// The flame graph

// From the list, in which each frame is followed by its children. A diff shows the mean run.
function flameTree({ flames, runs, baseRuns }) {
  const [count, baseCount] = report.diff ? [runs.count, baseRuns.count] : [1, 1];
  const root = { name: "all", total: 0, self: 0, base: 0, children: [], parent: null };
  const path = [root];
  for (const [name, depth, total, self, base] of flames) {
    const parent = path[depth];
    const frame = { name, total: total / count, self: self / count, base: base / baseCount, children: [], parent };
    parent.children.push(frame);
    path[depth + 1] = frame;
    if (depth === 0) {
      root.total += frame.total;
      root.base += frame.base;
    }
  }
  return root;
}

function frameColour(frame) {
  if (report.diff) {
    const change = frame.base > 0 ? frame.total / frame.base - 1 : 1;
    return [change > 0 ? 2 : 145, Math.min(Math.abs(change) * 250, change > 0 ? 75 : 50)];
  }
  const hash = [...frame.name].reduce((sum, c) => (sum * 31 + c.codePointAt(0)) % 997, 0);
  return [185 + (hash % 80), frame.parent ? 45 + (hash % 20) : 10];
}

function frameBox(frame, depth, left, width) {
  const share = ((100 * frame.total) / state.table.root.total).toFixed(1);
  const base = report.diff ? `\nbase ${duration(frame.base)}` : "";
  const title = `${frame.name}\ntotal ${duration(frame.total)} (${share}%), self ${duration(frame.self)}${base}`;
  const box = element("div", { title }, width > 0.025 ? frame.name : "");
  const [hue, strength] = frameColour(frame);
  box.style.cssText = `left:${100 * left}%;width:${100 * width}%;top:${depth * FLAME_HEIGHT}px;` +
    `--hue:${hue};--strength:${strength}%`;
  box.classList.toggle("faded", !matches(frame.name));
  box.onclick = () => {
    state.zoom = frame;
    drawFlames();
  };
  return box;
}

function drawFlames() {
  const above = [];
  for (let frame = state.zoom.parent; frame; frame = frame.parent) above.unshift(frame);
  const boxes = above.map((frame, depth) => frameBox(frame, depth, 0, 1));
  let deepest = 0;
  const waiting = [[state.zoom, above.length, 0]];
  for (const [frame, depth, left] of waiting) {
    const width = frame.total / state.zoom.total;
    if (!(width >= 0.0008)) continue;
    boxes.push(frameBox(frame, depth, left, width));
    deepest = Math.max(deepest, depth);
    let next = left;
    for (const child of frame.children) {
      waiting.push([child, depth + 1, next]);
      next += child.total / state.zoom.total;
    }
  }
  byId("flames").style.height = `${(deepest + 1) * FLAME_HEIGHT}px`;
  byId("flames").replaceChildren(...boxes);
  byId("flame-card").hidden = state.table.flames.length === 0;
  byId("flame-hint").textContent =
    (report.diff ? "The mean new run: red grew, green shrank. " : "") +
    (above.length > 0 ? "Click a frame above to zoom out." : "Click a frame to zoom in.");
}

// Time per run

function median(values) {
  const ordered = [...values].sort((a, b) => a - b);
  return (ordered[(ordered.length - 1) >> 1] + ordered[ordered.length >> 1]) / 2;
}

function runBars({ bars, step, count }, side, tallest) {
  const usual = median(bars);
  return bars.map((time, i) => {
    const [first, last] = [i * step + 1, Math.min((i + 1) * step, count)].map((n) => n + report.warmup);
    const which = step > 1 ? `longest of runs ${first} to ${last}` : `run ${first}`;
    const bar = element("div", { className: side, title: `${side} ${which}: ${duration(time)}`.trim() });
    bar.classList.toggle("outlier", time > 2 * usual);
    bar.style.height = `${(100 * time) / tallest}%`;
    return bar;
  });
}

function drawRuns() {
  const { baseRuns, runs } = state.table;
  const tallest = Math.max(1, ...baseRuns.bars, ...runs.bars);
  const usual = median(report.diff ? baseRuns.bars : runs.bars);
  const bars = [...runBars(baseRuns, "base", tallest), ...runBars(runs, report.diff ? "new" : "", tallest)];
  const line = element("hr");
  line.style.bottom = `${(100 * usual) / tallest}%`;
  byId("runs").replaceChildren(...bars, line);
  byId("runs").classList.toggle("few", bars.length <= 150);
  byId("runs-card").hidden = bars.length < 2;
  byId("runs-hint").textContent =
    (report.diff ? "Base in grey, new in blue. The base's median" : `${runs.count} runs. The median`) +
    ` (dashed) is ${duration(usual)}, the longest ${duration(tallest)}; orange is over twice the median.`;
}

// The page

function showTable(table) {
  if (!table.root) table.root = flameTree(table);
  Object.assign(state, { table, sort: null, descending: !report.reverse, limit: PAGE_OF_ROWS, zoom: table.root });
  for (const button of byId("scopes").children) button.ariaPressed = String(button.textContent === table.scope);
  byId("caption").textContent = table.caption.replace(/; sorted by .*/, "");
  byId("scope").hidden = false;
  drawHead();
  drawRows();
  drawFlames();
  drawRuns();
}

const bullets = (items) => element("ul", {}, ...items.map((item) => element("li", { title: item }, item)));

function drawMessages() {
  document.title = `opstat: ${report.headings.at(-1)}`;
  byId("headings").append(...report.headings.map((text) => element("div", {}, text)));
  byId("notes").append(...report.notes.map((text) => element("p", {}, text)));

  byId("gate").hidden = !report.gate;
  byId("gate").classList.toggle("failed", report.failures.length > 0);
  byId("gate").append(element("h2", {}, report.gate), bullets(report.failures));

  const counts = report.warnings.map(({ kind, count }) => `${kind} (${count})`);
  byId("warnings").hidden = counts.length === 0;
  byId("warnings").open = report.tables.length === 0;
  byId("warnings").append(
    element("summary", {}, `Warnings: ${counts.join(", ")}`),
    bullets(report.warnings.flatMap(({ examples }) => examples)),
  );
}

function start() {
  const theme = document.documentElement.dataset;
  theme.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  byId("theme").onclick = () => (theme.theme = theme.theme === "dark" ? "light" : "dark");
  byId("search").oninput = (event) => {
    state.query = event.target.value.toLowerCase();
    drawRows();
    drawFlames();
  };
  drawMessages();
  for (const table of report.tables) {
    byId("scopes").append(element("button", { onclick: () => showTable(table) }, table.scope));
  }
  byId("scopes").hidden = report.tables.length < 2;
  if (report.tables.length > 0) showTable(report.tables[0]);
}

start();
