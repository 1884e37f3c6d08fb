// A list of any length. It grows as it is scrolled, and is one stop for the Tab key, inside which
// the arrow keys move and Enter follows a row's first link.

const ROWS_AT_ONCE = 200;
const STEPS = {
  ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity,
};

// Fills parent with rows. Returns a function that gives the row at an index, and makes it the stop.
function fillList(parent, items, draw, onStep = () => {}) {
  const rows = parent.children;
  const observer = new IntersectionObserver((entries) => {
    if (entries.some(({ isIntersecting }) => isIntersecting)) grow(rows.length);
  });

  function grow(index) {
    fill(parent, {}, items.slice(rows.length, index + ROWS_AT_ONCE).map((item) => {
      const row = draw(item);
      for (const part of [row, ...row.querySelectorAll("a")]) part.tabIndex = -1;
      return row;
    }));
    observer.disconnect();
    if (rows.length < items.length) observer.observe(parent.lastChild);
  }

  function reach(index) {
    if (index >= rows.length) grow(index);
    parent.querySelector(":scope > [tabindex='0']")?.setAttribute("tabindex", -1);
    rows[index]?.setAttribute("tabindex", 0);
    return rows[index];
  }

  parent.onkeydown = (event) => {
    const at = [...rows].findIndex((row) => row.contains(event.target));
    if (event.key === "Enter" && event.target === rows[at]) rows[at].querySelector("a")?.click();
    if (!(event.key in STEPS) || event.altKey) return;
    event.preventDefault();
    const index = Math.min(Math.max(at + STEPS[event.key], 0), items.length - 1);
    reach(index).focus();
    onStep(items[index]);
  };
  parent.replaceChildren();
  reach(0);
  return reach;
}

function listOf(items, draw, style = "list") {
  const list = html("ul", { class: style });
  fillList(list, items, (item) => html("li", {}, draw(item)));
  return list;
}

// Lets the down arrow lead from a text field into the list that it chooses.
function leadInto(field, container) {
  field.addEventListener("keydown", (event) => {
    const row = event.key === "ArrowDown" && container.querySelector("[tabindex='0']");
    if (!row) return;
    event.preventDefault();
    row.focus();
  });
}
