// Every page works without script. This adds keys, and marks and tunes without a reload.
import { rerank, showMore, tune } from "./lists.js";
import { isSaving, offerUndo, paint, press, saved, sync, undo } from "./marks.js";
import { $, $$, focusOn, say, typing } from "./page.js";
import { forgetTab, returned } from "./place.js";

let lastCard; // where Escape leads back to
let postponed;

function step(from, by) {
  const cards = $$(".paper").filter((card) => card.checkVisibility());
  const firstInView = cards.find((card) => card.getBoundingClientRect().top >= 0);
  const next = from ? cards[cards.indexOf(from) + by] : firstInView;
  if (from && !next && by > 0) $(`[data-more="${from.parentNode.id}"]`)?.click();
  focusOn(next);
}

// Whatever leaves the page or asks the server waits for the marks, and is dropped if one fails.
function afterMarks(event, again) {
  event.preventDefault();
  event.stopImmediatePropagation();
  postponed = again;
  say("Saving your marks…");
  saved().then((all) => all && postponed === again && again());
}

async function watchFetch(bar) {
  const reply = await fetch(bar.dataset.address).catch(() => null);
  const now = reply?.ok && (await reply.json());
  if (reply && reply.status < 500 && now.state !== "running") return location.reload();
  $("#stage").textContent = now ? now.stage + (now.done ? `: ${now.done}` : "") : "The server does not answer.";
  if (now?.total) Object.assign(bar, { max: now.total, value: now.done });
  else bar.removeAttribute("value");
  setTimeout(watchFetch, 500, bar);
}

document.addEventListener("click", (event) => {
  const { target } = event, link = target.closest("a[href]:not([href^='#'], [target=_blank])");
  if (event.detail > 1 && target.closest("form button, .notice button")) {
    event.preventDefault(); // a double click is one press
    event.stopImmediatePropagation();
  } else if (link && isSaving() && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    afterMarks(event, () => link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true })));
  }
}, true);

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (isSaving() && !form.matches(".marks")) afterMarks(event, () => form.requestSubmit(submitter));
}, true);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches("#upload, .reading")) say("Reading your file…");
  if (form.matches("#sign-out")) forgetTab();
  if (!form.matches("#tuning, .marks")) return;
  event.preventDefault();
  if (form.matches(".marks")) press(form, event.submitter);
  else tune(form);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("#explore, #tuning select")) target.form.requestSubmit();
  if (target.matches("[data-megabytes]")) {
    const limit = target.dataset.megabytes;
    const large = target.files[0]?.size > limit * 1e6;
    target.setCustomValidity(large ? `This file is over the limit of ${limit} MB.` : "");
    if (target.matches("#file")) target.form.requestSubmit();
  }
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (!target.closest(".menu")) $(".menu")?.removeAttribute("open");
  target.closest(".dismiss")?.closest(".notice").remove();
  if (target.matches("#feed")) target.select();
  if (event.ctrlKey || event.metaKey || event.shiftKey || !target.matches("#back.history, [data-more]")) return;
  event.preventDefault();
  if (target.matches("#back")) history.back();
  else showMore(target);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") {
    $(".menu")?.removeAttribute("open");
    if (target.matches("input, select, textarea") || target.closest("#tuning")) {
      (lastCard?.isConnected ? lastCard : $("#main")).focus({ preventScroll: true });
    }
  }
  if (typing(target) || event.ctrlKey || event.metaKey || event.altKey) return;
  const card = target.closest(".paper");
  const control = $(`[data-key="${CSS.escape(key)}"]`, card ?? $(".lead") ?? document.head);
  if (key === "j" || key === "k") step(card, key === "j" ? 1 : -1);
  else if (event.repeat) return;
  else if (key === "/") $("#find")?.select();
  else if (key === "u" && $("#find")) undo();
  else if (!control) return;
  else {
    const marking = control.closest(".cards .marks") && control.value !== "none";
    control.click();
    if (marking) step(card, 1);
  }
  event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => (lastCard = target.closest(".paper") ?? lastCard));
document.addEventListener("marked", rerank);
document.addEventListener("visibilitychange", () => document.hidden || sync());

// The answer to a file cannot be loaded again, so links leave it open.
for (const link of $$("[data-once] :is(#answer, #people, #side) a:not([href^='#'], [target])")) link.target = "_blank";

// The why page returns to wherever it was opened from.
const from = URL.parse(document.referrer);
if ($("#back") && from?.origin === location.origin && history.length > 1) {
  $("#back").classList.add("history");
  if (from.pathname !== $("#back").pathname) $("#back").textContent = "Back";
}

if ($("#fetching")) watchFetch($("#fetching"));
paint();
if (returned && $(".marks") && !$("#notice .notice")) offerUndo();
if (returned || isSaving()) sync();
