// Which rows of a table a reader has in view, and in what order. It knows nothing of elements.
import { NO_ROW } from "./flat_table.js";

export const BY_NAME = "name";

// For each row; null sorts last. A change counts by its size, as it does on the command line.
function sortValues(flat, column) {
  const { values, ranks, texts } = column === BY_NAME ? flat : column;
  if (!values) return (ranks ?? texts).map((value, row) => (flat.isNote(row) ? null : value));
  return column.isChange ? values.map((value) => value && Math.abs(value)) : values;
}

// How many levels can be open without showing more than `room` rows.
function levelsThatFit(flat, room) {
  const counts = []; // by depth
  for (const depth of flat.depths) counts[depth] = (counts[depth] ?? 0) + 1;
  let rows = 0;
  const firstTooFull = counts.findIndex((count) => (rows += count) > room);
  return firstTooFull < 0 ? counts.length : firstTooFull - 1;
}

export class Outline {
  // A tree starts with as many levels open as fit in `room` rows.
  constructor(flat, room) {
    this.flat = flat;
    this.openLevels = flat.startsOpen ? levelsThatFit(flat, room) : 0;
    this.ownOrder = { column: flat.columns.find((column) => column.isSorted), descending: !flat.isReversed };
    this.values = new Map(); // by column
    this.opened = new Map(); // by row: what the reader chose while not searching
    this.search(null);
    this.sort(this.ownOrder);
  }

  get isInOwnOrder() {
    return this.order.column === this.ownOrder.column && this.order.descending === this.ownOrder.descending;
  }

  sort(order) {
    this.order = order;
    this.sorted = new Map(); // by parent
  }

  // A second choice of the same column turns it round.
  sortBy(column) {
    const isAgain = column === this.order.column;
    const isText = column === BY_NAME || !column.values;
    const usual = column === this.ownOrder.column ? this.ownOrder.descending : !isText;
    this.sort({ column, descending: isAgain ? !this.order.descending : usual });
  }

  // Takes what Query.find() gave, or null. Each search starts with the way to all its matches open.
  search(found) {
    this.found = found;
    this.choices = found ? new Map() : this.opened;
  }

  isOpen(row) {
    if (this.choices.has(row)) return this.choices.get(row);
    return this.found ? Boolean(this.found.isAbove[row]) : this.flat.depths[row] < this.openLevels;
  }

  setOpen(row, isOpen) {
    this.choices.set(row, isOpen);
  }

  sortRows(rows) {
    const { column, descending } = this.order;
    if (!this.values.has(column)) this.values.set(column, sortValues(this.flat, column));
    const values = this.values.get(column);
    const sign = descending ? -1 : 1;
    return rows.sort((left, right) => {
      const a = values[left];
      const b = values[right];
      if (a === b) return left - right;
      if (a === null || b === null) return a === null ? 1 : -1;
      return a < b ? -sign : sign;
    });
  }

  childrenInView(parent) {
    if (!this.sorted.has(parent)) {
      const rows = this.flat.children(parent);
      this.sorted.set(parent, this.isInOwnOrder ? rows : this.sortRows(rows));
    }
    const { found } = this;
    const rows = this.sorted.get(parent);
    return found ? rows.filter((row) => found.isWithin[row] || found.isAbove[row] || this.flat.isNote(row)) : rows;
  }

  // Those at the top, each followed by what is open below it.
  rowsInView() {
    const rows = this.flat.hasSum ? [0] : [];
    const waiting = [...this.childrenInView(NO_ROW)].reverse();
    while (waiting.length > 0) {
      const row = waiting.pop();
      rows.push(row);
      if (!this.flat.hasChildren(row) || !this.isOpen(row)) continue;
      const below = this.childrenInView(row);
      for (let i = below.length - 1; i >= 0; i--) waiting.push(below[i]);
    }
    return rows;
  }
}
