// A table as CSV: the rows that are shown, with each number and each mark in a column of its own.
const NUMBER = String.raw`[-+]?(?:\d[\d,]*\.?\d*(?:e[-+]?\d+)?|inf)`;
const CELL_SHAPES = [  // '#' is a number, and ';' a comma between two. The names follow the column's heading
  ["#", ""], ["#%", "%"], ["#±#", "", "SD"], ["#of#", "", "out of"], ["#/#/#", "wins", "ties", "losses"],
  ["#\\(#\\)", "", "in brackets"], ["\\[#;#\\]", "low", "high"], ["\\[#%;#%\\]", "low %", "high %"], ["#;#", "", "second"],
].map(([shape, ...names]) => ({ pattern: new RegExp(`^${shape.replaceAll("#", `(${NUMBER})`)}$`), names }));

// Text that starts like a formula gets an apostrophe, so that no spreadsheet runs it.
function csvText(text = "") {
  const safe = /^[-+]\d+\.?\d*$/.test(text) ? text : text.trim().replace(/^[-+=@]/, "'$&");
  return safe && `"${safe.replaceAll('"', '""')}"`;
}

// A cell's fields by name: '0.81 ± 0.02▲' gives { "": "0.81", SD: "0.02", mark: "▲" }. The < of a bound is a mark too.
function fieldsOf(cell) {
  if (cell.classList.contains("text")) return { "": csvText(cell.textContent) };
  const mark = cell.querySelector("i")?.textContent ?? "", text = cell.textContent.slice(0, -mark.length || undefined);
  const typed = text.replaceAll(", ", ";").replace(/\s|±\s*–/g, "").replaceAll("−", "-").replaceAll("∞", "inf");
  const [, bound, bare] = typed.match(/^([<>]?)(.*)/);
  const marks = sign => sign ? { mark: csvText(sign) } : {};
  if (["", "–"].includes(bare)) return marks(mark);
  const shape = CELL_SHAPES.find(({ pattern }) => pattern.test(bare));
  if (!shape) return { "": csvText(text), ...marks(mark) };
  const numbers = bare.match(shape.pattern).slice(1).map(number => number.replace(/^\+|,/g, ""));
  return { ...Object.fromEntries(shape.names.map((name, i) => [name, numbers[i]])), ...marks(bound + mark) };
}

// A row of sums as rows of fields. Counts such as 7/57/0 take three, so that each stands under its method.
function sumRows(row) {
  const [, ...cells] = [...row.cells].map(fieldsOf), label = row.cells[0].textContent;
  if (!cells.some(fields => fields.wins)) return [[{ "": csvText(label) }, ...cells]];
  const focus = metricOf(row)?.focus, whose = focus ? ` of ${focus}` : "";
  return ["wins", "ties", "losses"].map(name => [
    { "": csvText(`${label}: ${name}${whose}`) }, ...cells.map(fields => name in fields ? { "": fields[name] } : {}),
  ]);
}

function asCsv(table) {
  const [body, sums = []] = [...table.tBodies].map(part => [...part.rows].filter(row => !row.hidden && !part.hidden));
  const rows = [...body.map(row => [...row.cells].map(fieldsOf)), ...sums.flatMap(sumRows)];
  const columns = labelsOf(table).flatMap((label, i) => {
    const names = new Set(rows.flatMap(row => Object.keys(row[i])));
    return (names.size ? [...names] : [""]).map(name => [csvText(name ? `${label}: ${name}` : label), ...rows.map(row => row[i][name])]);
  });
  return "\ufeff" + columns[0].map((_, line) => columns.map(column => column[line]).join(",")).join("\r\n");
}

