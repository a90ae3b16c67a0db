// Every statement, newest first. The filter is in the address, so that a search can be shared.

import { get, keepFresh, report } from "./api.js";
import { h, show } from "./dom.js";
import { STATES, historyTable, nothing } from "./parts.js";

/** @import { Page } from "./api.js" */

const TYPING_PAUSE = 200;

/** @param {HTMLElement} main */
export function historyPage(main) {
  let query = new URLSearchParams(location.search);
  /** @type {(name: string, label: string) => HTMLElement} */
  const input = (name, label) =>
    h("input", { type: "search", name, placeholder: label, "aria-label": label, value: query.get(name) });
  const states = Object.entries({ "": "Any state", ...STATES }).map(([value, label]) =>
    h("option", { value, selected: value === query.get("state")?.toUpperCase() }, label),
  );
  const form = h(
    "form",
    { role: "search" },
    input("search", "Search SQL, errors and ids"),
    input("user", "User"),
    h("select", { name: "state", "aria-label": "State" }, ...states),
  );
  const results = h("section", { class: "card" });
  show(main, h("div", { class: "title" }, h("h1", {}, "History")), form, results);

  async function refresh() {
    const asked = query;
    /** @type {Page} */
    const page = await get("statements", Object.fromEntries(asked));
    if (asked !== query) return;
    const filter = Object.fromEntries([...asked].filter(([name]) => name !== "before"));
    const links = [
      asked.has("before") && h("a", { href: `?${new URLSearchParams(filter)}` }, "← Newest"),
      page.next && h("a", { href: `?${new URLSearchParams({ ...filter, before: page.next })}` }, "Older →"),
    ];
    const list = page.statements.length > 0 ? historyTable(page.statements) : nothing("No statement matches.");
    show(results, list, links.some(Boolean) && h("div", { class: "pager" }, ...links));
  }

  let timer = 0;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    query = new URLSearchParams([...new FormData(form)].flatMap(([name, it]) => (it ? [[name, String(it)]] : [])));
    history.replaceState(null, "", `?${query}`);
    clearTimeout(timer);
    timer = setTimeout(() => refresh().catch(report), TYPING_PAUSE);
  });
  return keepFresh(3000, refresh);
}
