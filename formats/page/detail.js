// All that is known of one row or frame: its whole name, to copy, and every figure.
import { button, element } from "./dom.js";

// The text stays selected, which shows what was copied, and leaves Ctrl+C where a browser refuses.
export function copyButton(source, label) {
  const copy = button(label, null, "copy");
  copy.onclick = async () => {
    getSelection().selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent);
      copy.textContent = "Copied";
    } catch (refusal) {
      copy.textContent = "Press Ctrl+C";
    }
  };
  copy.onblur = () => (copy.textContent = label);
  return copy;
}

export function figuresOf(flat, row, columns = flat.columns) {
  const known = columns.filter(({ texts }) => !["", "-"].includes(texts[row]));
  const pairs = known.map(({ title, help, texts }) =>
    element("div", { title: help }, element("dt", {}, title), element("dd", {}, texts[row])));
  return element("dl", { className: "figures" }, ...pairs);
}

export function detailOf(flat, row) {
  const name = element("code", { className: "whole-name" }, flat.names[row]);
  const top = element("div", { className: "with-copy" }, name, copyButton(name, "Copy name"));
  return element("div", { className: "detail" }, top, figuresOf(flat, row));
}

// A line under a chart that tells of the item in focus or under the pointer.
export function readout(container, items, describe) {
  const line = element("div", { className: "readout", ariaLive: "polite" });
  let current = null;
  const show = (item) => {
    if (current) current.classList.remove("current");
    current = item;
    item.classList.add("current");
    line.replaceChildren(...describe(items.indexOf(item)));
  };
  const follow = ({ target }) => {
    const item = items.find((candidate) => candidate.contains(target));
    if (item && item !== current) show(item);
  };
  container.addEventListener("focusin", follow);
  container.addEventListener("pointerover", follow);
  return { line, show };
}
