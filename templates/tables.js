// Tables: sorting, filtering, and fitting a narrow screen.
const collator = new Intl.Collator("en", { numeric: true });
const FEWEST_FILTERED = 9, MOST_AS_CARDS = 16;  // rows
const reportNumbers = JSON.parse(document.getElementById("pair-numbers")?.textContent ?? "null");

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(text, label, onclick) {
  return make("button", { type: "button", ariaLabel: label, onclick }, text);
}

function download(name, blob) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A long title loses its middle, since the metric stands near one of its ends.
function fileName(title, kind) {
  const words = title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "untitled";
  return `${words.replace(/^(.{50}).+(.{60})$/u, "$1-$2")}.${kind}`;
}

function numberIn(cell) {
  if (cell.dataset.v) return Number(cell.dataset.v.replace("inf", "Infinity"));
  const text = cell.textContent.trim().replaceAll("−", "-").replaceAll("∞", "Infinity");
  const [first] = text.match(/[-+]?(Infinity|\d[\d,]*\.?\d*(e[-+]?\d+)?)/) ?? ["none"];
  const value = Number(first.replaceAll(",", ""));
  if (text.startsWith("<")) return value / 2;
  return text.startsWith(">") ? value + 0.5 : value;
}

// Each column's heading, after that of its group.
function labelsOf(table) {
  const [last, groups] = [...table.tHead.rows].reverse();
  const above = [...groups?.cells ?? []].flatMap(cell => Array(cell.colSpan).fill(cell.textContent));
  return [...last.cells].map((cell, i) => [above[i], cell.textContent].filter(Boolean).join(": "));
}

// A heading sorts up, then down, then as it was. Its button lies over the text, so that the text prints.
function addSorting(table) {
  const body = table.tBodies[0], original = [...body.rows], headings = [...table.tHead.lastElementChild.cells];
  for (const [column, heading] of headings.entries()) {
    heading.ariaSort = "none";
    heading.append(button("", `Sort by ${heading.textContent}`, () => {
      const way = { none: "ascending", ascending: "descending", descending: "none" }[heading.ariaSort];
      for (const other of headings) other.ariaSort = other === heading ? way : "none";
      const sign = way === "ascending" ? 1 : -1, isText = heading.classList.contains("text");
      const keyed = original.map(row => {
        const cell = row.cells[column];
        return { row, text: cell.textContent, number: isText ? 0 : numberIn(cell) };
      });
      if (way !== "none") {  // empty cells stay last
        keyed.sort((a, b) => isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number) || sign * collator.compare(a.text, b.text));
      }
      body.append(...keyed.map(({ row }) => row));
    }));
  }
}

// The numbers of the metric in whose view the element stands.
function metricOf(element) {
  return reportNumbers?.metrics[element.closest(".view")?.dataset.view ?? 0];
}

// Gives a function that counts the wins, ties and losses under a table for some of its rows. Sums that cannot be made anew are hidden.
function counterFor(table) {
  const sums = table.tBodies[1], headings = labelsOf(table), records = metricOf(table)?.records;
  if (!sums) return () => {};
  const places = new Map(reportNumbers?.datasets.map((name, place) => [name, place]));
  const cells = [...sums.querySelectorAll("td:not(:first-child, :empty)")].map(cell => (
    { cell, ofAll: cell.textContent, codes: records?.[cell.parentNode.cells[0].textContent]?.[headings[cell.cellIndex]] }
  ));
  return (shown, isAll) => {
    const datasets = shown.map(row => places.get(row.cells[0].textContent));
    sums.hidden = !isAll && (datasets.includes(undefined) || cells.some(({ codes }) => !codes));
    for (const { cell, ofAll, codes } of sums.hidden ? [] : cells) {
      const count = outcome => datasets.filter(place => reportNumbers.outcomes[codes[place]] === outcome).length;
      cell.textContent = isAll ? ofAll : ["win", "tie", "loss"].map(count).join("/");
    }
  };
}

function filterFor(table, title, status) {
  const input = make("input", { type: "search", placeholder: "Filter rows", ariaLabel: `Filter the rows of ${title}` });
  const countAnew = counterFor(table);
  input.oninput = () => {
    const words = input.value.toLowerCase().split(/\s+/), rows = [...table.tBodies[0].rows];
    for (const row of rows) {
      const text = [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every(word => text.includes(word));
    }
    const shown = rows.filter(row => !row.hidden), isAll = shown.length === rows.length;
    countAnew(shown, isAll);
    status.textContent = isAll ? "" : `${shown.length} of ${rows.length} rows.`;
  };
  return input;
}

// A short table that is too wide becomes a card for each row. A long one scrolls, and says so.
function fit(box) {
  const scroller = box.querySelector(".scroll"), table = scroller.firstElementChild;
  table.classList.remove("cards");
  const tooWide = () => scroller.scrollWidth > scroller.clientWidth + 1;
  if (tooWide() && table.tBodies[0].rows.length <= MOST_AS_CARDS && innerWidth < 900) {
    const labels = labelsOf(table);
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = labels[cell.cellIndex];
    table.classList.add("cards");
  }
  box.querySelector(".sideways").textContent = tooWide() ? "Scroll sideways for more columns →" : "";
  if (tooWide() || scroller.scrollHeight > scroller.clientHeight + 1) scroller.tabIndex = 0;
  else scroller.removeAttribute("tabindex");
}

const widths = new WeakMap();
const fitter = new ResizeObserver(entries => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width && contentRect.width !== widths.get(target)) requestAnimationFrame(() => fit(target));
    widths.set(target, contentRect.width);
  }
});

function equipTable(box) {
  const scroller = box.querySelector(".scroll"), table = scroller.firstElementChild;
  const title = box.querySelector(".caption").textContent, nRows = table.tBodies[0].rows.length;
  const name = fileName(title.replace(/^Table \d+\./, ""), "csv");
  const status = make("span", { role: "status" });
  const save = button("Save CSV", `Save ${title} as CSV`, () => download(name, new Blob([asCsv(table)], { type: "text/csv" })));
  const filter = nRows >= FEWEST_FILTERED ? [filterFor(table, title, status)] : [];
  const tools = make("div", { className: "tools" }, ...filter, save, status, make("span", { className: "sideways" }));
  if (filter.length) scroller.before(tools);
  else box.append(tools);
  Object.assign(scroller, { role: "region", ariaLabel: title });
  if (nRows > 1) addSorting(table);
  fitter.observe(box);
}

