// The filter, the search and the order live in the address, so that Back and reload keep them.
{
  const table = document.querySelector(".submissions");
  const rows = [...table.tBodies[0].rows];
  const buttons = [...document.querySelectorAll("button[data-verdict]")];
  const headers = [...table.tHead.querySelectorAll("[data-sort]")];
  const search = document.querySelector("input[type=search]");
  const order = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const read = () => ({ verdict: "", find: "", sort: "", down: "", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });

  const compare = (column) => (first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[column].textContent.trim());
    return Number(a) - Number(b) || order.compare(a, b);
  };

  const show = () => {
    const { verdict, find, sort, down } = read();
    const words = plain(find).split(/\s+/);
    if (search.value !== find) search.value = find;
    buttons.forEach((each) => (each.ariaPressed = each.dataset.verdict === verdict));
    for (const row of rows) {
      const text = plain(`${row.cells[0].textContent} ${find.includes("/") || find.includes(".") ? row.dataset.files : ""}`);
      row.hidden = !words.every((word) => text.includes(word)) || (verdict !== "" && row.dataset.verdict !== verdict);
    }
    const header = headers.find((each) => each.dataset.sort === sort);
    const direction = down ? "descending" : "ascending";
    if (header && header.ariaSort !== direction) {
      const sorted = rows.toSorted(compare(header.cellIndex));
      table.tBodies[0].append(...(down ? sorted.reverse() : sorted));
    }
    headers.forEach((each) => (each.ariaSort = each === header ? direction : null));
    const wanted = [find.trim() && `“${find.trim()}”`, verdict && `the verdict ${verdict}`].filter(Boolean).join(" with ");
    document.querySelector(".no-match").textContent = rows.some((row) => !row.hidden) ? "" : `Nothing matches ${wanted}.`;
  };

  const change = (values) => {
    const entries = Object.entries({ ...read(), ...values }).filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(entries)}`);
    show();
  };

  buttons.forEach((each) => (each.onclick = () => change({ verdict: each.dataset.verdict })));
  search.oninput = () => change({ find: search.value });
  for (const header of headers) {
    const onclick = () => change({ sort: header.dataset.sort, down: header.ariaSort === "ascending" ? "1" : "" });
    header.replaceChildren(Object.assign(document.createElement("button"), { type: "button", textContent: header.textContent, onclick }));
  }
  addEventListener("pageshow", show);
  addEventListener("hashchange", show);
}
