// Going back or forward shows a page as it was left: its lists, the focus and the scroll position.
// The server would rank the lists anew. Parts to keep have `data-keep` and an id.
import { $, $$, stored } from "./page.js";

const KEPT = 6; // pages
const store = stored("places", []);
const key = history.state?.key ?? Math.random();
const revived = history.state?.revived;
const place = (revived || performance.getEntriesByType("navigation")[0]?.type === "back_forward") &&
  store.read().find((each) => each.key === key);
const FOCUSABLE = ".paper, a, button, summary";

// With its interest in the address, a reload cannot follow another tab. A form's answer has no address.
const { here } = document.body.dataset;
if (here) history.replaceState({ key }, "", here + location.hash);

export const returned = Boolean(place);
if (place) {
  for (const part of $$("[data-keep]")) part.innerHTML = place.parts[part.id] ?? part.innerHTML;
  $("#main").dataset.place = place.paper ?? "";
  $$(FOCUSABLE, document.getElementById(place.within) ?? $("#main"))[place.focus]?.focus({ preventScroll: true });
  scrollTo(0, place.top);
}
// A script draws into these, and would draw again.
const asLoaded = new Map($$('[data-keep="as-loaded"]').map((part) => [part.id, part.innerHTML]));

addEventListener("pagehide", () => {
  if (!document.body.dataset.here) return;
  const focused = document.activeElement, within = focused.closest("[data-keep]") ?? $("#main");
  const left = {
    key,
    parts: Object.fromEntries($$("[data-keep]").map((part) => [part.id, asLoaded.get(part.id) ?? part.innerHTML])),
    within: within.id,
    focus: $$(FOCUSABLE, within).indexOf(focused),
    paper: $(".card.open")?.dataset.paper,
    top: scrollY,
  };
  store.save([...store.read().filter((each) => each.key !== key), left].slice(-KEPT));
});

// A page that the browser kept alive would show old buttons, even after signing out.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  if (here) history.replaceState({ key, revived: true }, "");
  location.reload();
});

// On signing out, nothing of the reader's stays in the tab.
export function forgetTab() {
  delete document.body.dataset.here;
  sessionStorage.clear();
}
