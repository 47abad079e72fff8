// Lists that change in place: longer on request, ranked anew after a mark, or with other filters.
import { paint } from "./marks.js";
import { $, $$, focusOn, load, say } from "./page.js";

const newest = {}; // for each list, the number of its latest request
const keyOf = (item) => item.dataset.paper ?? item.dataset.author;

// The page at `url`, unless it fails or a later request for the same list overtakes it.
async function latest(id, url) {
  const number = (newest[id] = (newest[id] ?? 0) + 1);
  const page = await load(url).catch(() => void say("The server did not answer."));
  return number === newest[id] ? page : undefined;
}

// Append those items of the list in `page` that are not shown yet; gives them.
function extend(id, page) {
  const list = $(`#${id}`), next = $(`#${id}`, page);
  const shown = new Set([...list.children].map(keyOf).filter(Boolean));
  const fresh = [...(next?.children ?? [])].filter((item) => !shown.has(keyOf(item)));
  Object.assign(list.dataset, next?.dataset);
  list.append(...fresh);
  $(`#${id}-more`).replaceChildren(...($(`#${id}-more`, page)?.children ?? []));
  paint();
  return fresh;
}

export async function showMore(link) {
  const id = link.dataset.more, page = await latest(id, link.href);
  if (!page) return;
  if ($("#message", page)) return say($("#message", page).textContent);
  const [first] = extend(id, page);
  focusOn(first?.matches(".paper") ? first : first && $("a, button", first));
}

// What is on screen or above it stays put, and only the rest is replaced.
export async function rerank() {
  const page = $("#entries") && (await latest("entries", $("#entries").dataset.address));
  if (!page || !$("#list", page) || !$("#entries")) return;
  $("#basis").replaceWith($("#basis", page));
  const cards = $$("#entries .paper");
  const touched = ':focus-within, :has([aria-pressed="true"], [aria-busy="true"], .unsaved)';
  const last = cards.findLastIndex((card) => card.getBoundingClientRect().top < innerHeight || card.matches(touched));
  for (const card of cards.slice(last + 1)) card.remove();
  extend("entries", page);
}

export async function tune(form) {
  const url = `/?${new URLSearchParams(new FormData(form))}`;
  const page = await latest("tuning", url);
  if (!page) return;
  if (!$("#list", page)) return location.assign(url);
  newest.entries = (newest.entries ?? 0) + 1; // what is on its way was ranked under the old filters
  history.replaceState(history.state, "", url);
  $("#explore").disabled = $("#explore", page).disabled;
  for (const part of ["#basis", "#share", "#list"]) $(part).replaceWith($(part, page));
  paint();
}
