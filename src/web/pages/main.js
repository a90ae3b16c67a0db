// Draws the frame, and the page that the address names.

import { get, report } from "./api.js";
import { h, part, show } from "./dom.js";
import { historyPage } from "./history.js";
import { overviewPage } from "./overview.js";
import { runningPage } from "./running.js";
import { sessionsPage } from "./sessions.js";
import { statementPage } from "./statement.js";

/** @import { Status } from "./api.js" */

const PAGES = [
  { path: "/", title: "Overview", draw: overviewPage },
  { path: "/running", title: "Running", draw: runningPage, needsGateway: true },
  { path: "/sessions", title: "Sessions", draw: sessionsPage, needsGateway: true },
  { path: "/history", title: "History", draw: historyPage },
];

function setUpTheme() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  part("#theme").addEventListener("click", () => {
    const current = root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = current === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });
}

async function start() {
  /** @type {Status} */
  const status = await get("status");
  const pages = PAGES.filter((page) => status.gateway || !page.needsGateway);
  const page = pages.find(({ path }) => path === location.pathname);
  const links = pages.map((it) => h("a", { href: it.path, "aria-current": it === page && "page" }, it.title));
  show(part("nav"), ...links);
  const user = status.user === "anonymous" ? [] : [status.user];
  part("#server").textContent = [...user, status.gateway?.address ?? "History server", status.version].join(" · ");
  document.title = `${page?.title ?? "Statement"} · Tailgate`;

  const id = location.pathname.match(/^\/statements\/([^/]+)$/)?.[1];
  if (id) await statementPage(part("main"), id);
  else if (page) await page.draw(part("main"), status);
  else location.replace("/");
}

setUpTheme();
start().catch(report);
