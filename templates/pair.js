// Any two methods side by side on every dataset: a scatter plot and a table.
const PAIR_SIZE = 234, PAIR_EDGE = 44, PAIR_KEY_STEP = 40;  // points
const PAIR_COLORS = { win: "#0b5394", loss: "#c4560a" };
const PAIR_MARKS = { win: "m0 -3l3 5.4h-6z", loss: "m0 3l3 -5.4h-6z", tie: "m-2 0a2 2 0 0 0 4 0a2 2 0 0 0 -4 0z" };

function rounded(value, decimals, sign = "") {
  if (value === null) return "–";
  return (value < 0 ? "−" : sign) + Math.abs(value).toFixed(decimals);
}

// For each dataset: both means and SDs, a − b, and a's outcome by the corrected test, if the pair was tested.
function pairRows(numbers, metric, a, b) {
  const [i, j] = [a, b].map(name => metric.methods.indexOf(name));
  const codes = metric.tests[`${i},${j}`] ?? metric.tests[`${j},${i}`], turned = !metric.tests[`${i},${j}`];
  return numbers.datasets.map((dataset, d) => {
    const [means, sds] = [metric.means, metric.sds].map(values => [i, j].map(method => values[method]?.[d] ?? null));
    const outcome = numbers.outcomes[codes?.[d]];
    return {
      dataset, means, sds,
      decimals: metric.decimals[d] ?? metric.decimals,
      gap: means.includes(null) ? null : means[0] - means[1],
      outcome: turned && { win: "loss", loss: "win" }[outcome] || outcome,
    };
  });
}

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Up to five round numbers between the two.
function roundValues(low, high) {
  if (low === high) return [low];
  const decade = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = decade * [1, 2, 5, 10].find(factor => (high - low) / (factor * decade) < 5), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function winNote(metric, a) {
  return `▲ is a significant win of ${a} on that dataset by the ${metric.test}, and ▼ a significant loss.`;
}

// The key to the marks, drawn into the picture so that a saved file has it too.
function pairKey(rows, y) {
  const words = { win: "win", tie: rows.some(row => row.outcome === "untested") ? "tie or untested" : "tie", loss: "loss" };
  return ["win", "loss", "tie"].flatMap((outcome, i) => [
    pairMark(PAIR_EDGE + PAIR_KEY_STEP * i, y, outcome), drawn("text", { x: PAIR_EDGE + PAIR_KEY_STEP * i + 6, y: y + 2.5 }, words[outcome]),
  ]);
}

function pairMark(x, y, outcome, ...children) {
  const look = { fill: PAIR_COLORS[outcome] ?? "none", stroke: PAIR_COLORS[outcome] ?? "#666", "stroke-width": 0.7 };
  return drawn("path", { d: `M${x} ${y}${PAIR_MARKS[outcome] ?? PAIR_MARKS.tie}`, ...look }, ...children);
}

function pairFigure(rows, metric, a, b) {
  const both = rows.filter(row => row.gap !== null), values = both.flatMap(row => row.means);
  const low = values.reduce((x, y) => Math.min(x, y)), high = values.reduce((x, y) => Math.max(x, y));
  const end = PAIR_SIZE - 14, floor = end - PAIR_EDGE + 4;
  const along = value => (0.03 + 0.94 * (value - low) / (high - low || 1)) * (end - PAIR_EDGE);
  const text = (x, y, words, more) => drawn("text", { x, y, "text-anchor": "middle", ...more }, words);
  const short = name => name.length > 36 ? `${name.slice(0, 18)}…${name.slice(-17)}` : name;
  const ticks = roundValues(low, high).flatMap(value => {
    const words = String(Number(value.toPrecision(10))).replace("-", "−");
    return [text(PAIR_EDGE + along(value), floor + 11, words), text(PAIR_EDGE - 4, floor - along(value) + 2.5, words, { "text-anchor": "end" })];
  });
  const points = both.map(({ dataset, means, outcome, gap, decimals }) => pairMark(
    PAIR_EDGE + along(means[1]), floor - along(means[0]), outcome, drawn("title", {}, `${dataset}: ${rounded(gap, decimals, "+")}`),
  ));
  const tested = rows.some(row => row.outcome), height = floor + (tested ? 42 : 28);
  const svg = drawn(
    "svg",
    { viewBox: `0 0 ${PAIR_SIZE} ${height}`, width: `${PAIR_SIZE}pt`, height: `${height}pt`, "font-family": "DejaVu Sans,Verdana,sans-serif", "font-size": 7.5 },
    drawn("path", { d: `M${PAIR_EDGE} 4V${floor}H${end}M${PAIR_EDGE} ${floor}L${end} 4`, fill: "none", stroke: "#666", "stroke-width": 0.6 }),
    ...ticks,
    text((PAIR_EDGE + end) / 2, floor + 24, short(b)),
    text(-floor / 2, 8, short(a), { transform: "rotate(-90)" }),
    drawn("g", { class: "points" }, ...points),
    drawn("g", { class: "legend" }, ...tested ? pairKey(rows, floor + 36) : []),
  );
  const title = `${a} against ${b}, on ${metric.label}`;
  const note = `Each mark is a dataset. ${metric.sign > 0 ? "Above" : "Below"} the diagonal, ${a} is ${metric.better}. ${tested ? winNote(metric, a) : ""}`;
  const figure = make("figure", { ariaLabel: title }, make("p", { className: "caption" }, title), make("div", { className: "picture" }, svg), make("p", { className: "note" }, note));
  figure.dataset.name = "side-by-side";
  return figure;
}

function pairTable(rows, metric, a, b) {
  const tested = rows.some(row => row.outcome);
  const words = { win: "▲ win", loss: "▼ loss", tie: "tie", untested: "untested" };
  function numberCell(text, value, bold) {
    const cell = make("td", { className: bold ? "best" : "" }, text);
    if (value !== null) cell.dataset.v = value;
    return cell;
  }
  const body = rows.map(({ dataset, means, sds, gap, decimals, outcome }) => make(
    "tr", {},
    make("td", { className: "text long" }, dataset),
    ...means.map((mean, side) => numberCell(
      rounded(mean, decimals) + (sds[side] === null ? "" : ` ± ${rounded(sds[side], decimals)}`), mean, metric.sign * gap * (side ? -1 : 1) > 0,
    )),
    numberCell(rounded(gap, decimals, "+"), gap),
    ...tested ? [make("td", { className: "text" }, words[outcome])] : [],
  ));
  const headings = [["Dataset", "text"], [a, "long"], [b, "long"], ["Difference", ""], ...tested ? [[metric.test[0].toUpperCase() + metric.test.slice(1), "text"]] : []];
  const head = make("thead", {}, make("tr", {}, ...headings.map(([text, className]) => make("th", { scope: "col", className }, text))));
  return make(
    "div", { className: "table" },
    make("p", { className: "caption" }, `${a} minus ${b}, on ${metric.label}`),
    make("div", { className: "scroll" }, make("table", {}, head, make("tbody", {}, ...body))),
    make("p", { className: "note" }, `Bold: the ${metric.better} mean, however small its lead. ${tested ? winNote(metric, a) : ""}`),
  );
}

function pairVerdict(metric, a, b) {
  const [i, j] = [a, b].map(name => metric.methods.indexOf(name));
  const none = "This report has no test of the pair over all datasets.";
  return make("p", {}, make("b", {}, `Verdict on ${metric.label}. `), metric.verdicts[`${i},${j}`] ?? metric.verdicts[`${j},${i}`] ?? none);
}

function pairSummary(rows, metric, a, b) {
  const count = test => rows.filter(test).length, shared = count(row => row.gap !== null);
  const [ahead, behind] = [1, -1].map(way => count(row => way * metric.sign * row.gap > 0));
  const means = `${a} has the ${metric.better} mean on ${ahead} of ${shared} datasets, and ${b} on ${behind}.`;
  if (!rows.some(row => row.outcome)) return `${means} These are counts, not tests.`;
  const [wins, ties, losses] = ["win", "tie", "loss"].map(outcome => count(row => row.outcome === outcome));
  return `${means} By the ${metric.test}, the wins/ties/losses of ${a} are ${wins}/${ties}/${losses}. These tests are not adjusted for their number.`;
}

// Fills the box, and gives the two choices and a function that draws them for one of the metrics.
function setUpPair(box) {
  const numbers = reportNumbers, result = make("div");
  const choices = ["a", "b"].map((id, side) => {
    const select = make("select", { id: `method-${id}`, name: id }, ...numbers.methods.map(name => make("option", { value: name }, name)));
    return Object.assign(select, { selectedIndex: side });
  });
  const labels = ["Method", "against"].map((text, side) => make("label", {}, text, choices[side]));
  box.replaceChildren(make("div", { className: "tools" }, ...labels), result);
  function draw(view) {
    const metric = numbers.metrics[view], [a, b] = choices.map(select => select.value);
    if (!metric) return result.replaceChildren(make("p", {}, "This file has no room for this metric. Make the report again with --metric."));
    const rows = pairRows(numbers, metric, a, b);
    if (a === b || rows.every(row => row.gap === null)) return result.replaceChildren(make("p", {}, "Choose two methods that share a dataset."));
    const figure = pairFigure(rows, metric, a, b), table = pairTable(rows, metric, a, b);
    result.replaceChildren(make("div", { role: "status" }, pairVerdict(metric, a, b), make("p", {}, pairSummary(rows, metric, a, b))), figure, table);
    equipFigure(figure);
    equipTable(table);
  }
  return { choices, draw };
}

