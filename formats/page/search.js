// Finds rows by words. Case does not matter, nor do blanks after a comma. Each word must be in the row's own name or in
// one above it, so "mm [4,32]" finds a shape under its op.
import { element } from "./dom.js";
import { NO_ROW } from "./flat_table.js";

const MAX_WORDS = 30; // each takes a bit of an integer

// PyTorch prints shapes as [[4,32],[32],[]], with an empty list for each argument that a row leaves out.
const withoutWrapping = (word) => word.replace(/^torch\.Size\((.*)\)$/, "$1").replace(/^\[(\[.*\])\]$/, "$1");

function patternOf(word) {
  const pieces = withoutWrapping(word).split(/(,\[\]|^\[\],)/);
  const literal = (piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/,/g, ",\\s*");
  return pieces.map((piece, i) => (i % 2 === 1 ? `(?:${literal(piece)})?` : literal(piece))).join("");
}

export class Query {
  constructor(text) {
    const words = text.replace(/\s*,\s*/g, ",").split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
    this.text = text;
    this.isEmpty = words.length === 0;
    this.words = words.map((word) => new RegExp(patternOf(word), "i"));
    this.anyWord = new RegExp(`(${words.map(patternOf).join("|")})`, "i");
  }

  wordsIn(name) {
    let found = 0;
    for (let i = 0; i < this.words.length; i++) if (this.words[i].test(name)) found |= 1 << i;
    return found;
  }

  // `isMatch` marks the rows found, `isAbove` those that hold one, and `isWithin` the matches with all below them.
  find(flat) {
    const all = (1 << this.words.length) - 1;
    const [isMatch, isAbove, isWithin] = [0, 1, 2].map(() => new Uint8Array(flat.size));
    const gathered = new Int32Array(flat.size);
    let count = 0;
    for (let row = flat.firstRow; row < flat.size; row++) {
      const parent = flat.parents[row];
      const inherited = parent === NO_ROW ? 0 : gathered[parent];
      const own = flat.isNote(row) ? 0 : this.wordsIn(flat.names[row]);
      gathered[row] = inherited | own;
      isWithin[row] = gathered[row] === all;
      isMatch[row] = isWithin[row] && (inherited !== all || own === all);
      if (!isMatch[row]) continue;
      count++;
      for (let above = parent; above !== NO_ROW && !isAbove[above]; above = flat.parents[above]) isAbove[above] = 1;
    }
    return { count, isMatch, isAbove, isWithin };
  }

  // The name as nodes, with the words marked.
  marked(name) {
    if (this.isEmpty) return [name];
    return name.split(this.anyWord).map((piece, i) => (i % 2 === 1 ? element("mark", {}, piece) : piece));
  }
}

export function matchesInWords(count, noun) {
  if (count === 0) return `No ${noun} matches.`;
  return count === 1 ? `1 ${noun} matches.` : `${count.toLocaleString("en")} ${noun}s match.`;
}
