// Building blocks. Text only ever enters the page as a text node, so a name cannot become markup.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child !== null) element.append(child);
  }
  return element;
}

// An attribute whose value is a function is an event listener. Children may be null, or in arrays.
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

function setChildren(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const compareNames = new Intl.Collator("en", { numeric: true }).compare;

const formatNumber = new Intl.NumberFormat("en").format;

const counted = (count, one, many = `${one}s`) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

const definitions = (pairs) =>
  pairs.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));

const tableHead = (titles) =>
  html("thead", {}, html("tr", {}, titles.map((title) => html("th", {}, title))));

// Words in quotes stay together.
const wordsOf = (text) => (text.toLowerCase().match(/"[^"]+"?|[^\s"]+/g) ?? [])
  .map((word) => word.replaceAll('"', ""));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
