// Every page works without this script. It adds keys, and marks and tunes without a reload.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const fields = (form, button) => new URLSearchParams(new FormData(form, button));

const undoable = $$("#notice .undo"); // the forms that take marks back, oldest first
let marking = Promise.resolve(); // marks are sent one after another
let newestList = 0;
let noticeTimer;

async function load(url, options) {
  const reply = await fetch(url, options);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

function notify(box) {
  $("#notice").replaceChildren(box);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => box.matches(":hover, :focus-within") || box.remove(), 12000);
}

function say(text = "The server did not answer, so that may not have been saved.") {
  notify(Object.assign(document.createElement("p"), { className: "notice", textContent: text }));
}

async function mark(action, body) {
  const reply = await load(action, { method: "POST", body, headers: { "X-Fragment": "1" } });
  const buttons = $(".marks", reply);
  if (!buttons) return say($("#message", reply)?.textContent);
  const cards = $$(".paper").filter((card) => card.dataset.paper === body.get("paper"));
  for (const card of cards) {
    $$(".marks button", card).forEach((button, position) => {
      const now = $$("button", buttons)[position];
      Object.assign(button, { value: now.value, ariaPressed: now.ariaPressed });
    });
  }
  if (body.has("undo")) cards[0]?.focus();
  undoable.push(...$$(".undo", reply));
  notify($(".notice", reply));
  if (!$("#entries")) return;
  const list = new URL(location.href);
  list.searchParams.set("reader", $("#tuning").reader.value); // another tab may have switched
  showList(list, true);
}

// With `steady`, what is on screen or above it stays put, and only the rest is replaced.
async function showList(url, steady) {
  const request = ++newestList;
  const page = await load(url).catch(() => say("The server did not answer."));
  if (!page || request !== newestList) return;
  if (!$("#list", page)) return steady || location.assign(url);
  history.replaceState(null, "", url);
  $("#explore").disabled = $("#explore", page).disabled;
  for (const part of ["#basis", "#share"]) $(part).replaceWith($(part, page));
  if (!steady) return $("#list").replaceWith($("#list", page));
  const cards = $$("#entries .paper");
  const last = cards.findLastIndex((card) => {
    const inView = card.getBoundingClientRect().top < innerHeight;
    return inView || card.matches(':focus-within, :has([aria-pressed="true"])');
  });
  for (const card of cards.splice(last + 1)) card.remove();
  const kept = new Set(cards.map((card) => card.dataset.paper));
  $("#entries").append(...$$(".paper", page).filter((card) => !kept.has(card.dataset.paper)));
  if ($("#after", page)) $("#after").replaceWith($("#after", page));
}

function send(form, button) {
  const body = fields(form, button);
  if (body.has("undo")) {
    if (!undoable.includes(form)) return;
    undoable.splice(undoable.indexOf(form), 1);
  }
  marking = marking.then(() => mark(form.action, body)).catch(() => say());
}

function step(from, by) {
  const cards = $$(".paper").filter((card) => card.checkVisibility());
  const firstInView = cards.find((card) => card.getBoundingClientRect().top >= 0);
  const next = from ? cards[cards.indexOf(from) + by] : firstInView;
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches("#upload, .reading")) {
    say("Reading your file…");
  } else if (form.id === "tuning") {
    event.preventDefault();
    showList(`/?${fields(form)}`, false);
  } else if (form.matches(".marking")) {
    event.preventDefault();
    send(form, event.submitter);
  }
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
  if (target.closest(".dismiss")) $("#notice").replaceChildren();
  if (target.matches("#feed")) target.select();
  if (target.matches("#back") && URL.parse(document.referrer)?.pathname === target.pathname) {
    event.preventDefault(); // going back keeps the filters and the place
    history.back();
  }
  if (target.matches("#more")) {
    event.preventDefault();
    const last = $$("#entries .paper").at(-1);
    showList(target.href, true).then(() => step(last, 1));
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") {
    $(".menu")?.removeAttribute("open");
    if (target.matches("#find")) $("#main").focus({ preventScroll: true });
  }
  const typing = target.matches("input:not([type=range]), select, textarea");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const card = target.closest(".paper");
  const control = $(`[data-key="${CSS.escape(key)}"]`, card ?? $(".lead") ?? document.head);
  if (key === "j" || key === "k") step(card, key === "j" ? 1 : -1);
  else if (event.repeat) return;
  else if (key === "/") $("#find")?.select();
  else if (key === "u") marking.then(() => undoable.length && send(undoable.at(-1)));
  else if (!control) return;
  else {
    control.click();
    if (control.closest("#entries .marks") && control.value !== "none") step(card, 1);
  }
  event.preventDefault();
});

// The answer to a file cannot be loaded again, so links leave it open.
for (const link of $$(".once a:not([download], [target])")) link.target = "_blank";

// The back button must not show marks as they were.
addEventListener("pageshow", (event) => event.persisted && location.reload());
if ($(".notice")) notify($(".notice"));
