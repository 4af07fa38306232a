// Figures: points tell their names, by pointer or by arrow keys, and a figure can be saved.
const PNG_SCALE = 300 / 72, POINTER_REACH = 24;  // pixels to a point; pixels
const TITLE_LINE = 10, TITLE_LETTER = 5.4;  // points

function shownSvg(figure) {
  return [...figure.querySelectorAll("svg")].find(svg => svg.getClientRects().length);
}

function centreOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

function addNames(figure) {
  const tip = make("div", { className: "tip", role: "status" });
  const points = () => [...shownSvg(figure).querySelectorAll(".points path")].map(path => ({ path, ...centreOf(path) }));
  let current;
  function tell(point) {
    current?.classList.remove("current");
    current = point?.path;
    current?.classList.add("current");
    tip.textContent = current?.textContent ?? "";
    if (!point) return;
    const frame = figure.getBoundingClientRect();
    tip.style.left = "0";
    tip.style.left = `${Math.max(Math.min(point.x - frame.x - tip.offsetWidth / 2, frame.width - tip.offsetWidth), 0)}px`;
    tip.style.top = `${point.y - frame.y - tip.offsetHeight - 10}px`;
  }
  figure.append(tip);
  for (const picture of figure.querySelectorAll(".picture")) {
    Object.assign(picture, { tabIndex: 0, role: "group", ariaLabel: `${figure.ariaLabel}. The arrow keys name each point.` });
    picture.onpointermove = picture.onpointerdown = event => {
      const distance = point => Math.hypot(point.x - event.clientX, point.y - event.clientY);
      tell(points().filter(point => distance(point) < POINTER_REACH).sort((a, b) => distance(a) - distance(b))[0]);
    };
    picture.onblur = () => tell();
    picture.onpointerleave = event => event.pointerType === "mouse" && tell();
    picture.onkeydown = event => {
      if (event.key === "Escape") tell();
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!step) return;
      const all = points().sort((a, b) => a.x - b.x || a.y - b.y), at = all.findIndex(point => point.path === current);
      tell(all.at((at < 0 ? Math.min(step, 0) : at + step) % all.length));
      event.preventDefault();
    };
  }
}

// A copy of the picture with its title above it, since a saved file has no caption to name its metric.
function titledSvg(figure) {
  const svg = shownSvg(figure).cloneNode(true), { x, y, width, height } = shownSvg(figure).viewBox.baseVal;
  const most = Math.floor(width / TITLE_LETTER), lines = figure.ariaLabel.match(new RegExp(`.{1,${most}}(?= |$)|.{${most}}`, "gu")) ?? [];
  const room = TITLE_LINE * (lines.length + 0.5), look = { "font-size": 7.5, "font-weight": "bold" };
  svg.append(...lines.map((line, i) => drawn("text", { x, y: y - room + TITLE_LINE * (i + 1), ...look }, line.trim())));
  svg.setAttribute("viewBox", [x, y - room, width, height + room].join(" "));
  svg.setAttribute("height", `${height + room}pt`);
  return svg;
}

async function saveFigure(figure, kind) {
  const svg = titledSvg(figure), text = new XMLSerializer().serializeToString(svg), name = fileName(figure.ariaLabel, kind);
  if (kind === "svg") return download(name, new Blob([text], { type: "image/svg+xml" }));
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` }), box = svg.viewBox.baseVal;
  await image.decode();
  const canvas = make("canvas", { width: box.width * PNG_SCALE, height: box.height * PNG_SCALE });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "white" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob(blob => download(name, blob));
}

function equipFigure(figure) {
  if (figure.querySelector(".points")) addNames(figure);
  const saves = ["SVG", "PNG"].map(kind => button(`Save ${kind}`, `Save ${figure.ariaLabel} as ${kind}`, () => saveFigure(figure, kind.toLowerCase())));
  figure.append(make("div", { className: "tools" }, ...saves));
}

