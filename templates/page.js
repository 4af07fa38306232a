// The page: the choices that the address keeps, the contents, and a review's questions.
document.querySelectorAll(".table").forEach(equipTable);
document.querySelectorAll("figure").forEach(equipFigure);

const metricChoice = document.getElementById("metric"), pairBox = document.getElementById("pair");
const pair = pairBox && setUpPair(pairBox);
const drawPair = () => pair?.draw(metricChoice?.selectedIndex ?? 0);
const choices = [metricChoice, ...pair?.choices ?? []].filter(Boolean), chosen = new URLSearchParams(location.search);

// Entries of the history from before a choice lack it, so it is written again on going back.
function keepChoices() {
  history.replaceState(null, "", Object.assign(new URL(location), { search: chosen }));
}

for (const select of choices) {
  const key = select.name || select.id, kept = chosen.get(key);
  if ([...select.options].some(option => option.value === kept)) select.value = kept;
  select.onchange = () => {
    drawPair();
    chosen.set(key, select.value);
    keepChoices();
  };
}
addEventListener("popstate", keepChoices);
drawPair();

const contents = document.getElementById("contents"), roomBeside = matchMedia("(min-width: 1400px)");
const placeContents = () => { contents.open = roomBeside.matches; };
roomBeside.onchange = contents.lastElementChild.onclick = placeContents;
for (const kind of ["pointerdown", "focusin"]) {
  addEventListener(kind, event => { if (!contents.contains(event.target)) placeContents(); });
}
addEventListener("keydown", event => {
  if (event.key !== "Escape") return;
  if (contents.contains(event.target)) contents.firstElementChild.focus();
  placeContents();
});
placeContents();

for (const section of document.querySelectorAll("section:not(.front)")) {
  const back = button("Contents", "Back to the contents", () => {
    contents.open = true;
    contents.querySelector(`a[href="#${section.id}"]`).focus();
  });
  section.firstElementChild.after(Object.assign(back, { className: "back" }));
  section.querySelector(".instead")?.append(button(`Show ${metricChoice.options[0].text}`, null, () => {
    metricChoice.selectedIndex = 0;
    metricChoice.onchange();
    section.scrollIntoView();
    back.focus();
  }));
}

// Sections above fold and unfold with the metric, so the reader is put back at the one that was in view.
metricChoice?.addEventListener("change", () => {
  const current = contents.querySelector("[aria-current]");
  if (current) document.querySelector(`${current.hash}.unswitched`)?.scrollIntoView();
});

for (const list of document.querySelectorAll(".questions ul")) {
  const status = make("span", { role: "status" }), text = [...list.children].map(item => item.textContent).join("\n\n");
  const copy = button("Copy the questions", null, async () => {
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = "Copied.";
    } catch {
      getSelection().selectAllChildren(list);
      status.textContent = "This browser does not let the page copy. The questions are selected for you.";
    }
  });
  list.after(make("div", { className: "tools" }, copy, status));
}

const reading = new IntersectionObserver(entries => {
  for (const { target, isIntersecting } of entries) {
    contents.querySelector(`a[href="#${target.id}"]`).ariaCurrent = isIntersecting ? "location" : null;
  }
}, { rootMargin: "-20% 0px -79% 0px" });
document.querySelectorAll("section").forEach(section => reading.observe(section));
