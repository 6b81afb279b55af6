// A table as formats/page_json.c writes it: an array for each column. A row is its index in those, and is followed by
// the rows below it.

export const NO_ROW = -1;

// A number N stands for the text N places earlier.
function spellOut(texts) {
  for (let i = 0; i < texts.length; i++) if (typeof texts[i] === "number") texts[i] = texts[i - texts[i]];
}

export class FlatTable {
  constructor(data) {
    Object.assign(this, data);
    for (const texts of [this.names, this.tones, ...this.columns.map((column) => column.texts)]) spellOut(texts);
    this.size = this.names.length;
    this.firstRow = this.hasSum ? 1 : 0;
    this.parents = new Int32Array(this.size);
    this.ends = new Int32Array(this.size).fill(this.size); // of each row's descendants
    const above = [];
    for (let row = 0; row < this.size; row++) {
      while (above.length > this.depths[row]) this.ends[above.pop()] = row;
      this.parents[row] = above.length > 0 ? above[above.length - 1] : NO_ROW;
      above.push(row);
    }
  }

  shownName(row) {
    return this.shortNames[row] ?? this.names[row];
  }

  // It only tells of rows that the report hides.
  isNote(row) {
    return this.tones[row] === "note";
  }

  hasChildren(row) {
    return this.ends[row] > row + 1;
  }

  // NO_ROW gives those at the top.
  children(parent) {
    const [first, end] = parent === NO_ROW ? [this.firstRow, this.size] : [parent + 1, this.ends[parent]];
    const rows = [];
    for (let row = first; row < end; row = this.ends[row]) rows.push(row);
    return rows;
  }

  // From the top down.
  ancestors(row) {
    const rows = [];
    for (let above = this.parents[row]; above !== NO_ROW; above = this.parents[above]) rows.push(above);
    return rows.reverse();
  }
}
