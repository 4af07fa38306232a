// A click on a heading sorts its table: up, down, then as it was.
const collator = new Intl.Collator("en", { numeric: true });

function numberIn(text) {
  const [first] = text.replaceAll("−", "-").replaceAll("∞", "Infinity").match(/[-+]?(Infinity|\d[\d,]*\.?\d*(e[-+]?\d+)?)/) ?? [];
  const value = first === undefined ? NaN : Number(first.replaceAll(",", ""));
  return text.startsWith("<") ? value / 2 : text.startsWith(">") ? value + 0.5 : value;
}

for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0], original = [...body.rows];
  const headings = [...table.tHead.lastElementChild.cells];
  for (const [column, heading] of original.length > 1 ? headings.entries() : []) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      const way = { ascending: "descending", descending: null, none: "ascending" }[heading.ariaSort ?? "none"];
      for (const other of headings) other.ariaSort = other === heading ? way : null;
      const sign = way === "ascending" ? 1 : -1, isText = heading.classList.contains("text");
      const keyed = original.map(row => {
        const text = row.cells[column].textContent.trim();
        return { row, text, number: isText ? 0 : numberIn(text) };
      });
      if (way) {  // empty cells stay last
        keyed.sort((a, b) => isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number) || sign * collator.compare(a.text, b.text));
      }
      for (const { row } of keyed) body.append(row);
    });
  }
}
