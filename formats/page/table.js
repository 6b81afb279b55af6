// A section's table. A row's element is made when it first comes into view, and is kept for as long as it stays.
import { detailOf } from "./detail.js";
import { arrange, button, element, isSelecting, KeyboardGroup, percent } from "./dom.js";
import { BY_NAME, Outline } from "./outline.js";
import { matchesInWords, Query } from "./search.js";
import { NO_ROW, FlatTable } from "./flat_table.js";

const FIRST_ROWS = 20;
const FIRST_ROWS_OF_WHOLE = 60; // of a tree or a list, whose last rows matter too
const SPARE_ROWS = 3; // too few to be worth a button
const MORE_ROWS = 250;
const PRINTED_ROWS = 2000;

const hasSizes = (column) => Boolean(column && column.values) && !column.isRunning && !column.isProbability;
const inFigures = (count) => count.toLocaleString("en");

function meaningsOf(columns) {
  const meanings = columns.filter(({ help }) => help).map(({ title, help, isChange }) =>
    element("li", {}, element("b", {}, title), `: ${help}`, isChange ? "; it sorts by size, whatever the sign" : ""));
  const summary = element("summary", {}, "What the columns mean");
  return element("details", { className: "meanings hint" }, summary, element("ul", {}, ...meanings));
}

export class TableView {
  constructor(section) {
    this.flat = new FlatTable(section.flat);
    this.outline = new Outline(this.flat, FIRST_ROWS_OF_WHOLE);
    this.query = new Query("");
    this.firstLimit = this.flat.startsOpen || this.flat.isList ? FIRST_ROWS_OF_WHOLE : FIRST_ROWS;
    this.limit = this.firstLimit;
    this.lines = new Map(); // by row, in the order in which they are shown
    this.detail = null; // the one row whose details are open, and their line

    this.heads = new Map([BY_NAME, ...this.flat.columns].map((column) => [column, this.makeHead(column)]));
    this.body = element("tbody", { onclick: (event) => this.click(event) });
    this.keyboard = new KeyboardGroup(this.body, "tr.row", this.keys());
    const head = element("thead", {}, element("tr", {}, ...this.heads.values()));
    const table = element("table", { role: "treegrid", ariaLabel: section.title }, head, this.body);
    this.scroller = element("div", { className: "scroller" }, table);
    this.root = element("section", { className: this.flat.isList ? "card table list" : "card table" },
      this.makeTitle(section), element("p", { className: "remark hint" }, section.remark), this.scroller, this.makeFoot(), meaningsOf(this.flat.columns));
    this.showOrder();
  }

  makeTitle({ title, tone }) {
    const columns = [...this.heads.keys()];
    const options = [...this.heads.values()].map((head) => element("option", {}, head.textContent));
    options.push(element("option", { disabled: true, hidden: true }, "Original order"));
    this.chooser = element("select", { onchange: () => this.sortBy(columns[this.chooser.selectedIndex]) }, ...options);
    this.matches = element("p", { className: "matches", role: "status" });
    const chooser = element("label", { className: "chooser" }, "Sort by ", this.chooser);
    return element("div", { className: "title" }, element("h2", { className: tone }, title), this.matches, chooser);
  }

  makeHead(column) {
    const [title, help] = column === BY_NAME ? [this.flat.keys, ""] : [column.title, column.help];
    return element("th", { scope: "col", title: help }, button(title, () => this.sortBy(column)));
  }

  makeFoot() {
    this.count = element("span", { className: "count" });
    this.more = button("Show more", () => this.showMore(), "more");
    this.reset = button("Original order", () => this.resetOrder(), "reset");
    const help = element("span", { className: "help" }, "Choose a row for its whole name and all its figures.");
    return element("div", { className: "foot hint" }, this.more, this.reset, this.count, help);
  }

  // Lines

  makeLine(row) {
    const { flat } = this;
    const name = element("td", { className: "name" }, element("span", {}, ...this.query.marked(flat.shownName(row))));
    name.style.setProperty("--depth", flat.depths[row]);
    if (flat.hasChildren(row)) name.prepend(element("i", { className: "toggle", ariaHidden: "true" }));
    const cells = flat.columns.map((column) => element("td", { className: this.classOf(column) }, column.texts[row]));
    const line = element("tr", { className: flat.tones[row], row, ariaLevel: flat.depths[row] + 1 }, name, ...cells);
    if (row < flat.firstRow) line.classList.add("sum");
    else if (!flat.isList) name.style.setProperty("--bar", percent(this.barLength(row)));
    if (!flat.isNote(row)) {
      line.classList.add("row");
      line.tabIndex = -1;
    }
    return line;
  }

  // A narrow screen has room only for the columns that are "chief".
  classOf(column) {
    if (column.isProse) return "prose chief";
    const { columns, isList } = this.flat;
    const isLeadingPercent = column === columns.find((other) => other.isPercent && !other.isRunning);
    const isVerdict = !column.values && !column.ranks;
    const isChief = column.isChief || isList || isVerdict || isLeadingPercent || column === this.sizingColumn();
    const isStale = column.isRunning && !this.outline.isInOwnOrder;
    return [isChief || column === this.outline.order.column ? "chief" : "", isStale ? "stale" : ""].join(" ");
  }

  sizingColumn() {
    return [this.outline.order.column, this.outline.ownOrder.column, ...this.flat.columns].find(hasSizes);
  }

  scaleBars() {
    const column = this.sizingColumn();
    const size = (row) => (column ? Math.abs(column.values[row]) : 0);
    const largest = this.flat.children(NO_ROW).reduce((most, row) => Math.max(most, size(row)), 0);
    this.barLength = (row) => (largest > 0 ? Math.min(size(row) / largest, 1) : 0);
  }

  showRows() {
    const rows = this.outline.rowsInView();
    const shown = rows.length > this.limit + SPARE_ROWS ? rows.slice(0, this.limit) : rows;
    this.lines = new Map(shown.map((row) => [row, this.lines.get(row) ?? this.makeLine(row)]));
    const wanted = [];
    for (const [row, line] of this.lines) {
      if (this.flat.hasChildren(row)) line.ariaExpanded = String(this.outline.isOpen(row));
      const hasDetail = this.detail !== null && this.detail.row === row;
      line.ariaSelected = hasDetail ? "true" : null;
      wanted.push(line, ...(hasDetail ? [this.detail.line] : []));
    }
    arrange(this.body, wanted);
    this.keyboard.keepStop(this.body.querySelector("tr.row"));
    this.rowCount = rows.length;
    this.more.hidden = this.count.hidden = shown.length === rows.length;
    const counted = (some) => inFigures(some.filter((row) => row >= this.flat.firstRow && !this.flat.isNote(row)).length);
    this.count.textContent = `The first ${counted(shown)} of ${counted(rows)} rows.`;
  }

  // For when other rows come first.
  startOver() {
    this.lines.clear();
    this.showRows();
    this.scroller.scrollTop = 0;
  }

  showOrder() {
    const { column: sorted, descending } = this.outline.order;
    for (const [column, head] of this.heads) {
      head.ariaSort = column !== sorted ? null : descending ? "descending" : "ascending";
      head.className = column === BY_NAME ? "name" : this.classOf(column);
    }
    this.chooser.selectedIndex = sorted ? [...this.heads.keys()].indexOf(sorted) : this.heads.size;
    this.reset.hidden = this.outline.isInOwnOrder;
    this.scaleBars();
    this.limit = Math.min(this.limit, this.firstLimit + MORE_ROWS);
    this.startOver();
  }

  // What a reader does

  sortBy(column) {
    this.outline.sortBy(column);
    this.showOrder();
  }

  resetOrder() {
    this.outline.sort(this.outline.ownOrder);
    this.showOrder();
    this.keyboard.stop?.focus();
  }

  search(query) {
    const found = query.isEmpty ? null : query.find(this.flat);
    this.query = query;
    this.outline.search(found);
    this.matches.textContent = found ? matchesInWords(found.count, "row") : "";
    this.limit = this.firstLimit;
    this.startOver();
  }

  showMore() {
    const first = this.limit;
    this.limit += Math.max(MORE_ROWS, this.limit);
    this.showRows();
    [...this.lines.values()].slice(first - 1, first + 1).findLast((line) => line.matches(".row"))?.focus();
  }

  // The rows that open do not push others out of view, unless they are very many.
  setOpen(row, isOpen) {
    const before = this.rowCount;
    this.outline.setOpen(row, isOpen);
    const growth = this.outline.rowsInView().length - before;
    const reach = [...this.lines.keys()].indexOf(row) + 1;
    this.limit = Math.max(this.limit + Math.min(growth, MORE_ROWS), this.firstLimit, reach);
    this.showRows();
  }

  showDetail(row) {
    this.detail = null;
    if (row !== NO_ROW) {
      const cell = element("td", { colSpan: this.heads.size }, detailOf(this.flat, row));
      const onkeydown = ({ key }) => {
        if (key !== "Escape") return;
        this.showDetail(NO_ROW);
        this.lines.get(row).focus();
      };
      this.detail = { row, line: element("tr", { className: "details", onkeydown }, cell) };
    }
    this.showRows();
  }

  toggleDetail(row) {
    this.showDetail(this.detail !== null && this.detail.row === row ? NO_ROW : row);
  }

  click({ target }) {
    const line = target.closest("tr.row");
    if (!line) return;
    if (target.matches(".toggle")) this.setOpen(line.row, !this.outline.isOpen(line.row));
    else if (!isSelecting(line)) this.toggleDetail(line.row);
  }

  keys() {
    const lines = () => [...this.body.querySelectorAll("tr.row")];
    const step = (by) => (line) => lines()[lines().indexOf(line) + by];
    return {
      ArrowUp: step(-1),
      ArrowDown: step(1),
      Home: () => lines()[0],
      End: () => lines().pop(),
      ArrowRight: (line) => (line.ariaExpanded === "false" ? this.setOpen(line.row, true) : null),
      ArrowLeft: (line) =>
        (line.ariaExpanded === "true" ? this.setOpen(line.row, false) : this.lines.get(this.flat.parents[line.row])),
      Enter: (line) => this.toggleDetail(line.row),
      " ": (line) => this.toggleDetail(line.row),
      Escape: () => this.showDetail(NO_ROW),
    };
  }

  // Returns what undoes it.
  prepareToPrint() {
    const { limit } = this;
    this.limit = Math.max(limit, PRINTED_ROWS);
    this.showRows();
    return () => {
      this.limit = limit;
      this.showRows();
    };
  }
}
