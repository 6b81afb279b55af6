// A flame graph. Zooming moves the boxes that there are, and makes only those that come into view.
import { detailOf } from "./detail.js";
import { arrange, button, chartCard, element, KeyboardGroup, percent } from "./dom.js";
import { matchesInWords } from "./search.js";
import { FlatTable } from "./flat_table.js";

const ROOT = 0;
const NARROWEST = 0.001; // of the graph's width
const MARK_WIDTH = 0.003;
const NARROWEST_NAMED = 0.02;

function colourByName(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 997;
  return { hue: 185 + (hash % 80), strength: 45 + (hash % 20) };
}

function colourByChange(change) {
  const [hue, strongest] = change > 0 ? [2, 75] : [145, 50];
  return { hue, strength: Math.min(Math.abs(change) * 2.5, strongest) };
}

export class FlameView {
  constructor(chart) {
    this.flat = new FlatTable(chart.flat);
    this.widths = this.flat.columns[0].values;
    this.changes = this.flat.columns.find((column) => column.isChange)?.values;
    this.boxes = new Map(); // by frame
    this.found = null;

    this.graph = element("div", { className: "graph", role: "group", ariaLabel: chart.title });
    this.graph.onclick = ({ target }) => target.matches(".frame") && this.showDetail(this.zoomTo(target.frame));
    // A mouse gives the focus as its button goes down, when the details could come between it and the frame.
    this.graph.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && this.showDetail(target));
    this.keyboard = new KeyboardGroup(this.graph, ".frame", this.keys());
    this.matches = element("span", { className: "matches", role: "status" });
    this.zoomOut = button("Zoom out", () => this.leaveZoom(), "zoom-out");
    this.dock = element("div", { className: "dock" });
    const help = element("span", { className: "help" }, "Choose a frame to zoom in, and for its whole name.");
    const foot = element("div", { className: "foot hint" }, this.zoomOut, this.matches, help);
    this.root = chartCard(chart, element("div", { className: "scroller" }, this.graph), this.dock, foot);
    this.zoomTo(ROOT);
  }

  colourOf(frame) {
    const tone = this.flat.tones[frame];
    if (tone === "muted") return { hue: 0, strength: 0 };
    if (this.changes) return colourByChange(tone === "bad" ? Infinity : this.changes[frame]);
    return frame === ROOT ? { hue: 215, strength: 10 } : colourByName(this.flat.names[frame]);
  }

  makeBox(frame) {
    const { names, columns, depths } = this.flat;
    const title = `${names[frame]}\n${columns[0].texts[frame]}`;
    const box = element("div", { className: "frame", role: "button", tabIndex: -1, title, frame }, names[frame]);
    const { hue, strength } = this.colourOf(frame);
    box.style.cssText = `--depth:${depths[frame]};--hue:${hue};--strength:${strength}%`;
    return box;
  }

  // The frames in view. One that a search found is there however narrow it is, unless another marks its place.
  layOut() {
    const { flat, widths, zoom, found } = this;
    const places = flat.ancestors(zoom).map((frame) => ({ frame, left: 0, width: 1 }));
    const nextLeft = []; // by depth
    const markedUpTo = []; // likewise
    for (let frame = zoom; frame < flat.ends[zoom]; frame++) {
      const depth = flat.depths[frame];
      const left = nextLeft[depth] ?? 0;
      const width = widths[frame] / widths[zoom];
      nextLeft[depth] = left + width;
      nextLeft[depth + 1] = left;
      const isMark = found && (found.isMatch[frame] || found.isAbove[frame]) && left >= (markedUpTo[depth] ?? 0);
      if (isMark) markedUpTo[depth] = left + MARK_WIDTH;
      if (width >= NARROWEST || isMark) places.push({ frame, left, width });
    }
    return places;
  }

  showFrames() {
    const boxes = new Map();
    let deepest = 0;
    for (const { frame, left, width } of this.layOut()) {
      const box = this.boxes.get(frame) ?? this.makeBox(frame);
      Object.assign(box.style, { left: percent(left), width: percent(width) });
      box.classList.toggle("nameless", width < NARROWEST_NAMED);
      box.classList.toggle("above", frame < this.zoom);
      box.classList.toggle("match", Boolean(this.found && this.found.isMatch[frame]));
      boxes.set(frame, box);
      deepest = Math.max(deepest, this.flat.depths[frame]);
    }
    this.boxes = boxes;
    this.graph.style.setProperty("--levels", deepest + 1);
    arrange(this.graph, [...boxes.values()]);
    this.keyboard.keepStop(boxes.get(this.zoom));
  }

  // Returns the frame's box.
  zoomTo(frame) {
    this.zoom = frame;
    this.zoomOut.hidden = frame === ROOT;
    this.showFrames();
    return this.boxes.get(frame);
  }

  leaveZoom() {
    this.zoomTo(ROOT).focus();
    this.dock.replaceChildren();
  }

  showDetail(box) {
    this.dock.replaceChildren(detailOf(this.flat, box.frame));
    this.dock.onkeydown = ({ key }) => (key === "Escape" ? this.leaveZoom() : null);
    box.scrollIntoView({ block: "nearest" }); // its margin keeps it clear of the details
  }

  search(query) {
    this.found = query.isEmpty ? null : query.find(this.flat);
    this.matches.textContent = this.found ? matchesInWords(this.found.count, "frame") : "";
    this.graph.classList.toggle("searched", !query.isEmpty);
    this.showFrames();
  }

  keys() {
    const { depths, parents } = this.flat;
    const boxes = () => [...this.boxes.values()];
    const beside = (by) => (box) => {
      const level = boxes().filter(({ frame }) => depths[frame] === depths[box.frame]);
      return level[level.indexOf(box) + by];
    };
    return {
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
      ArrowUp: (box) => this.flat.ancestors(box.frame).map((frame) => this.boxes.get(frame)).findLast(Boolean),
      ArrowDown: (box) => boxes().find(({ frame }) => parents[frame] === box.frame),
      Enter: (box) => this.zoomTo(box.frame),
      " ": (box) => this.zoomTo(box.frame),
      Escape: () => this.leaveZoom(),
    };
  }
}
