// Puts the page together from the figures that stand beside this script. It shows those, and works out none.
import { barsCard } from "./bars.js";
import { copyButton } from "./detail.js";
import { button, element } from "./dom.js";
import { FlameView } from "./flame.js";
import { gridCard } from "./grid.js";
import { Query } from "./search.js";
import { stackedCard } from "./stacked.js";
import { TableView } from "./table.js";

const byId = (id) => document.getElementById(id);

function chartView(chart) {
  if (chart.kind === "flame") return new FlameView(chart);
  return { root: { bars: barsCard, stacked: stackedCard, grid: gridCard }[chart.kind](chart) };
}

// A section's table and charts. They are made when they are first needed, and searched only while they are shown.
class Panel {
  constructor(section) {
    this.section = section;
    this.root = element("div", { className: "panel", hidden: true });
    this.views = null;
    this.searched = "";
  }

  update(query) {
    if (!this.views) {
      this.table = new TableView(this.section);
      this.views = [this.table, ...this.section.charts.map(chartView)];
      this.root.append(...this.views.map((view) => view.root));
    }
    if (query.text !== this.searched) for (const view of this.views) view.search?.(query);
    this.searched = query.text;
  }
}

class Page {
  constructor({ sections, charts, hasTabs, leadsWithCharts }) {
    this.panels = sections.map((section) => new Panel(section));
    this.query = new Query("");
    for (const panel of this.panels) byId("sections").append(panel.root);
    byId("charts").append(...charts.map((chart) => chartView(chart).root));
    if (leadsWithCharts) byId("brief").after(byId("charts"));
    byId("tools").hidden = sections.length === 0;
    byId("search").oninput = ({ target }) => this.search(target.value);
    if (hasTabs && sections.length > 1) this.addTabs();
    else this.show(this.panels);
  }

  addTabs() {
    const tabs = this.panels.map((panel) => button(panel.section.scope, () => choose(panel)));
    const choose = (chosen) => {
      tabs.forEach((tab, i) => (tab.ariaPressed = String(this.panels[i] === chosen)));
      this.show([chosen]);
      chosen.table.scroller.scrollTo(0, 0);
    };
    byId("tabs").append(...tabs);
    choose(this.panels[0]);
  }

  show(panels) {
    this.shown = panels;
    for (const panel of this.panels) panel.root.hidden = true;
    for (const panel of panels) {
      panel.root.hidden = false;
      panel.update(this.query);
    }
  }

  search(text) {
    this.query = new Query(text);
    byId("searched").textContent = this.query.isEmpty ? "" : `The tables have only the rows that match the search "${text.trim()}".`;
    for (const panel of this.shown) panel.update(this.query);
  }

  // Paper has no tabs, and nothing on it can be unfolded. Its tables are long, so the charts come first.
  prepareToPrint() {
    const { shown } = this;
    const beforeCharts = byId("charts").previousSibling;
    const folded = document.querySelectorAll("details:not([open])");
    this.show(this.panels);
    const undoings = this.panels.map((panel) => panel.table.prepareToPrint());
    for (const details of folded) details.open = true;
    byId("brief").after(byId("charts"));
    addEventListener("afterprint", () => {
      for (const details of folded) details.open = false;
      for (const undo of undoings) undo();
      beforeCharts.after(byId("charts"));
      this.show(shown);
    }, { once: true });
  }
}

function setUpTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  byId("theme").onclick = () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark");
}

setUpTheme();
byId("made-by").append(copyButton(byId("command"), "Copy"));
const page = new Page(JSON.parse(byId("figures").textContent));
addEventListener("beforeprint", () => page.prepareToPrint());
