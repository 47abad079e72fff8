// Selecting, moving and zooming, by mouse, touch and keyboard.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const pointers = new Map(); // those that are down, and where
let travelled = 0; // since the first went down

function select(dot) {
  view.selected = dot;
  for (const other of dots) {
    other.card.classList.toggle("open", other === dot);
    if (dot) other.node.tabIndex = other === dot ? 0 : -1;
  }
  if (!dot) return draw();
  if (!dot.card.querySelector(".around")) dot.card.append(neighboursOf(dot));
  byId("side").scrollTop = 0;
  move(clamp(dot.x, 20, view.width - 20) - dot.x, clamp(dot.y, 20, view.height - 20) - dot.y);
  dot.node.scrollIntoView({ block: "nearest" }); // on a phone, out from under the card
}

function neighboursOf(dot) {
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const item = (other) => {
    const link = make("a", { href: `#p${other.number}`, dir: "auto" }, other.card.querySelector("h3").textContent);
    link.dataset.dot = other.number;
    return make("li", {}, link, make("span", {}, other.name));
  };
  const own = lines.filter(({ a, b }) => a === dot || b === dot);
  const groups = Object.groupBy(own, ({ a, cites }) => (!cites ? "Alike" : a === dot ? "Cites" : "Cited by"));
  const parts = ["Cites", "Cited by", "Alike"].filter((name) => groups[name]).flatMap((name) => [
    make("h4", { className: "eyebrow" }, `${name}, on this map`),
    make("ul", { className: "short" }, ...groups[name].map(({ a, b }) => item(a === dot ? b : a))),
  ]);
  return make("div", { className: "around" }, ...parts);
}

// Shift the view, and scale it about a point.
function move(dx, dy, factor = 1, about = view.selected ?? { x: view.width / 2, y: view.height / 2 }) {
  const zoom = clamp(view.zoom * factor, 1, 6);
  view.x = clamp(about.x + ((view.x - about.x) * zoom) / view.zoom + dx, view.width * (1 - zoom), 0);
  view.y = clamp(about.y + ((view.y - about.y) * zoom) / view.zoom + dy, view.height * (1 - zoom), 0);
  view.zoom = zoom;
  canvas.classList.toggle("zoomed", zoom > 1);
  draw();
}

function glide(frames) {
  if (frames) draw(0.25);
  else move(0, 0);
  if (frames) requestAnimationFrame(() => glide(frames - 1));
}

function pointOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

// A finger need not hit a dot exactly.
function dotAt(event) {
  const { x, y } = pointOf(event);
  const gap = (dot) => Math.hypot(dot.x - x, dot.y - y) - dot.r;
  const nearest = dots.reduce((best, dot) => (gap(dot) < gap(best) ? dot : best));
  return gap(nearest) < (event.pointerType === "touch" ? 20 : 6) ? nearest : null;
}

function showTip(dot) {
  const tip = byId("tip");
  canvas.classList.toggle("pointing", Boolean(dot));
  tip.hidden = !dot || dot === view.selected;
  if (tip.hidden) return;
  tip.textContent = `${dot.card.querySelector("h3").textContent} (${dot.name})`;
  const top = canvas.getBoundingClientRect().top - byId("map").getBoundingClientRect().top;
  tip.style.left = `${clamp(dot.x - tip.offsetWidth / 2, 4, view.width - tip.offsetWidth - 4)}px`;
  tip.style.top = `${top + (dot.y < 80 ? dot.y + dot.r + 8 : dot.y - dot.r - 8 - tip.offsetHeight)}px`;
}

canvas.addEventListener("pointerdown", (event) => {
  if (!pointers.size) travelled = 0;
  if (event.button === 0) pointers.set(event.pointerId, pointOf(event));
});
canvas.addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId), now = pointOf(event);
  showTip(before || event.pointerType === "touch" ? null : dotAt(event));
  if (!before) return;
  const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
  const span = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
  pointers.set(event.pointerId, now);
  travelled += Math.hypot(now.x - before.x, now.y - before.y);
  if (other) move(0, 0, span(now) / span(before), other);
  else move(now.x - before.x, now.y - before.y);
});
for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, (event) => pointers.delete(event.pointerId));
canvas.addEventListener("pointerleave", () => showTip(null));
canvas.addEventListener("click", (event) => {
  if (travelled > 10) return;
  const dot = dotAt(event) ?? dots.find(({ node }) => node === event.target); // a screen reader's click
  select(dot ?? null);
  dot?.node.focus({ preventScroll: true });
  showTip(null);
});
canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey && view.zoom === 1) return; // the page scrolls
  event.preventDefault();
  move(0, 0, Math.exp(-clamp(event.deltaY, -40, 40) / 120), pointOf(event));
}, { passive: false });

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-arrange], [data-zoom], [data-dot], .card .close");
  if (!control) return;
  event.preventDefault();
  const { arrange: arrangement, zoom, dot } = control.dataset;
  if (zoom) move(0, 0, 1.6 ** zoom);
  else if (arrangement) {
    for (const button of control.parentNode.children) button.ariaPressed = button === control;
    view.arrangement = arrangement;
    arrange();
    glide(matchMedia("(prefers-reduced-motion)").matches ? 0 : 18);
  } else {
    const focus = dot ? dots[dot].card : view.selected.node;
    select(dots[dot] ?? null);
    focus.focus({ preventScroll: true });
  }
});

byId("overview").addEventListener("toggle", () => {
  view.cluster = Number(document.querySelector(".cluster[open]")?.dataset.cluster) || null;
  draw();
}, true);

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!target.closest("#map, #side") || event.ctrlKey || event.metaKey || event.altKey) return;
  const dot = dots.find(({ node }) => node === target);
  if (dot && ARROWS[key]) {
    const next = view.selected ? towards(dot, dots, ARROWS[key]) : dot;
    select(next);
    next.node.focus({ preventScroll: true });
  } else if (dot && (key === "Enter" || key === " ")) {
    select(dot);
    dot.card.focus({ preventScroll: true });
  } else if (key === "Escape" && view.selected) {
    view.selected.node.focus({ preventScroll: true });
    if (dot) select(null);
  } else if ("+=-".includes(key)) move(0, 0, key === "-" ? 1 / 1.6 : 1.6);
  else return;
  event.preventDefault();
});

new ResizeObserver(() => {
  arrange();
  move(0, 0);
}).observe(canvas);
