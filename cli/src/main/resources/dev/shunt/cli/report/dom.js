"use strict";

// Strings become text nodes, so nothing from a trace can act as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (number) => number.toLocaleString("en-US");
const nounFor = (number, noun) => (number === 1 ? noun : noun + (noun.endsWith("s") ? "es" : "s"));
const plural = (number, noun) => `${count(number)} ${nounFor(number, noun)}`;
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const most = (items, measure) => items.reduce((top, item) => Math.max(top, measure(item)), 1);

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 1000 && unit < units.length - 1; unit++) value /= step;
  return `${unit === 0 ? value : Number(value.toPrecision(3))} ${units[unit]}`;
}

const size = (bytes) => scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
const span = (nanos) => scaled(nanos, 1000, ["ns", "µs", "ms", "s"]);
const seconds = (nanos) => (nanos / 1e9).toFixed(6);

// Rounding must not claim that all or none of the bytes took the ring.
function share(part, whole) {
  const percent = whole ? Math.round((100 * part) / whole) : 0;
  if (percent === 100 && part < whole) return ">99%";
  return percent === 0 && part > 0 ? "<1%" : `${percent}%`;
}

// A main class's package would fill a narrow heading, and tell nothing.
const shortName = (party) => party.name.replace(/^([a-z][a-z0-9_]*\.)+(?=[A-Z])/, "");

const card = (title, aside, ...body) =>
  html("section", { class: "card" }, html("header", {}, html("h2", {}, title), aside), body);

function list(headings, rows) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("div", { class: "scroll short" },
    html("table", { class: "list" }, row("th", headings), rows.map((cells) => row("td", cells))));
}

const legend = () =>
  html("span", { class: "legend" },
    html("i", { class: "tcp" }), "TCP", html("i", { class: "ring" }), "ring");
