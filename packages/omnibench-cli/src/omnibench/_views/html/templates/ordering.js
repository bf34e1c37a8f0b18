const byText = new Intl.Collator(undefined, { numeric: true }).compare;

// Sorts `rows` in place for a click on `heading`. Those whose key is undefined stay last in either direction.
function sortBy(heading, rows, key, risingFirst) {
  const before = heading.getAttribute("aria-sort");
  const rising = before ? before === "descending" : risingFirst;
  const order = heading.classList.contains("figure") ? (a, b) => a - b : byText;
  rows.sort((one, other) => {
    const [a, b] = [key(one), key(other)];
    return (a === undefined) - (b === undefined) || (a === undefined ? 0 : order(a, b) * (rising ? 1 : -1));
  });
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
}

for (const button of document.querySelectorAll(".sortable th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const body = heading.closest("table").tBodies[0];
    const rows = [...body.rows];
    sortBy(heading, rows, (row) => row.cells[heading.cellIndex].dataset.sort, heading.dataset.best !== "high");
    body.append(...rows);
  });
}
