// By code point, Є, І and Ї would come before А, and Ґ after Я.
const { compare } = new Intl.Collator("uk", { numeric: true });
const folded = (text) => text.normalize("NFC").toLocaleLowerCase("uk").replace(/[’ʼ`]/g, "'");
const body = document.querySelector("#students tbody");
const headings = [...document.querySelectorAll("#students th")];
const rows = [...body.rows].sort((a, b) => compare(a.dataset.name, b.dataset.name));

function sortBy(column) {
  const sign = headings[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = (row, place) => (column ? parseFloat(row.cells[column]?.textContent) : place);
  const keyed = rows.map((row, place) => [key(row, place), row]);
  keyed.sort(([a], [b]) => isNaN(a) - isNaN(b) || sign * (a - b) || 0);
  body.append(...keyed.map(([, row]) => row));
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
sortBy(0);

const search = document.querySelector("#search");
search.hidden = false;
search.addEventListener("input", () => {
  const words = folded(search.value).split(/\s+/);
  for (const row of rows) {
    row.hidden = !words.every((word) => folded(row.dataset.name).includes(word));
  }
});

for (const mistake of document.querySelectorAll(".mistake")) {
  const links = [...mistake.querySelectorAll(".names a")];
  const places = links.map((link) => link.parentNode);
  links.sort((a, b) => compare(a.textContent, b.textContent));
  links.forEach((link, at) => places[at].append(link));
}
