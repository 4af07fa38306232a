// The page: the choices that the address keeps, and the contents.
document.querySelectorAll(".table").forEach(equipTable);
document.querySelectorAll("figure").forEach(equipFigure);

const metricChoice = document.getElementById("metric"), pairBox = document.getElementById("pair");
const pair = pairBox && setUpPair(pairBox);
const drawPair = () => pair?.draw(metricChoice?.selectedIndex ?? 0);
for (const select of [metricChoice, ...pair?.choices ?? []].filter(Boolean)) {
  const key = select.name || select.id, kept = new URLSearchParams(location.search).get(key);
  if ([...select.options].some(option => option.value === kept)) select.value = kept;
  select.onchange = () => {
    drawPair();
    const address = new URL(location);
    address.searchParams.set(key, select.value);
    history.replaceState(null, "", address);
  };
}
drawPair();

const contents = document.getElementById("contents"), roomBeside = matchMedia("(min-width: 1400px)");
const placeContents = () => { contents.open = roomBeside.matches; };
roomBeside.onchange = contents.lastElementChild.onclick = placeContents;
contents.onkeydown = event => { if (event.key === "Escape") placeContents(); };
placeContents();

const reading = new IntersectionObserver(entries => {
  for (const { target, isIntersecting } of entries) {
    contents.querySelector(`a[href="#${target.id}"]`).ariaCurrent = isIntersecting ? "location" : null;
  }
}, { rootMargin: "-20% 0px -79% 0px" });
document.querySelectorAll("section").forEach(section => reading.observe(section));
