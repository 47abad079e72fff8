// Draws the map from `view`. Zooming moves things apart and keeps their size, so more names fit.
const byId = (id) => document.getElementById(id);
const canvas = byId("canvas");
const { clusters, dots, links } = JSON.parse(byId("map-data").textContent);
const view = { arrangement: "topics", zoom: 1, x: 0, y: 0, width: 0, height: 0, selected: null, cluster: null };
let places;

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function add(parent, tag, attributes = {}, text = "") {
  const element = set(document.createElementNS(canvas.namespaceURI, tag), attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

function sizeOf(text) {
  const { width, height } = text.getBBox();
  return { w: width, h: height };
}

const dated = dots.map((dot) => dot.year).filter(Boolean).sort((a, b) => a - b);
const mostCited = Math.max(...dots.map((dot) => dot.citations));
dots.forEach((dot, number) => {
  const node = byId("dots").children[number];
  const age = dot.year && dated[0] < dated.at(-1) ? mean([dated.indexOf(dot.year), dated.lastIndexOf(dot.year)]) / dated.length : 0.6;
  node.style.setProperty("--depth", `${Math.round(28 + 72 * age)}%`);
  const [ring, body, glyph, halo] = node.children;
  Object.assign(dot, {
    number, node, ring, body, glyph, halo,
    card: byId(`p${number}`),
    glow: add(byId("glows"), "circle", { fill: `url(#glow${dot.cluster})` }),
    label: add(byId("names"), "text", { class: "name" }, dot.name),
    fame: mostCited ? Math.sqrt(dot.citations / mostCited) : 0.25,
  });
});
const titles = clusters.map((_, at) => add(byId("names"), "text", { class: `title c${at + 1}` }));
const lines = links.map(([from, to, cites, alike]) => {
  const [a, b] = [dots[from], dots[to]];
  const bridging = alike && (a.bridges === b.cluster || b.bridges === a.cluster);
  const kind = bridging ? "bridging" : alike && a.cluster === b.cluster ? "inner" : "far";
  return { a, b, cites, alike, node: add(byId("lines"), "path", { class: `${kind} c${a.cluster}${cites ? " cites" : ""}` }) };
});

// Find everything's place anew, for a new size or arrangement.
function arrange() {
  const { width, height } = canvas.getBoundingClientRect();
  const inTime = view.arrangement === "time";
  const unit = clamp(Math.sqrt((width * height) / dots.length) / 70, 0.6, 1.15) * (inTime ? 0.8 : 1);
  Object.assign(view, { width, height, zoom: 1, x: 0, y: 0, unit });
  canvas.dataset.arrangement = view.arrangement;
  for (const dot of dots) {
    const r = (5.5 + 10 * dot.fame) * unit * (dot.bridges ? 1.35 : 1);
    const shape = (r) => (dot.bridges ? `M0 ${-r}L${r} 0 0 ${r} ${-r} 0z` : `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`);
    set(dot.body, { d: shape(r) });
    set(dot.ring, { d: shape(r + (dot.bridges ? 3.4 : 2.4) * unit) });
    set(dot.glyph, { transform: `scale(${clamp(r / (dot.bridges ? 9 : 6.5), 0.6, 1.5)})` });
    dot.r = r + (dot.node.matches(".seed") ? 3 * unit : 0);
    set(dot.halo, { r: dot.r + 4 });
    dot.size = sizeOf(dot.label);
  }
  titles.forEach((title, at) => {
    const rows = inTime ? [clusters[at]] : clusters[at].split(", ");
    title.replaceChildren();
    rows.forEach((row, place) => add(title, "tspan", { x: 0, dy: place ? "1.2em" : `${(1 - rows.length) * 0.6}em` }, row));
  });
  places = (inTime ? byTime : byTopic)(dots, titles.map(sizeOf), width, height);
}

// With `share` below 1, dots go only that much of the way to their places.
function draw(share = 1) {
  const { zoom, selected } = view;
  const seen = (box) => ({ ...box, x: box.x * zoom + view.x, y: box.y * zoom + view.y });
  const linked = new Set(lines.filter(({ a, b }) => a === selected || b === selected).flatMap(({ a, b }) => [a, b]));
  const lit = (dot) => (selected ? dot === selected || linked.has(dot) : !view.cluster || dot.cluster === view.cluster);
  for (const dot of dots) {
    const { x, y } = seen(places.spots[dot.number]);
    dot.x = x + (1 - share) * ((dot.x ?? x) - x);
    dot.y = y + (1 - share) * ((dot.y ?? y) - y);
    set(dot.node, { transform: `translate(${dot.x} ${dot.y})`, "aria-selected": dot === selected });
    set(dot.glow, { cx: dot.x, cy: dot.y, r: 68 * view.unit * zoom });
    dot.node.classList.toggle("dim", !lit(dot));
  }
  canvas.classList.toggle("focused", Boolean(selected || view.cluster));
  for (const { a, b, node } of lines) {
    const bend = `${(a.x + b.x) / 2 + (b.y - a.y) / 9} ${(a.y + b.y) / 2 - (b.x - a.x) / 9}`;
    set(node, { d: `M${a.x} ${a.y}Q${bend} ${b.x} ${b.y}` }).classList.toggle("lit", a === selected || b === selected);
  }
  const boxes = places.boxes.map(seen);
  titles.forEach((title, at) => set(title, { transform: `translate(${boxes[at].x} ${boxes[at].y})` }));
  const ticks = drawAxis();
  drawNames(share < 1 ? [] : dots.filter(lit), [...boxes, ...ticks]);
}

function drawAxis() {
  const ticks = [];
  byId("axis").replaceChildren();
  places.columns.toReversed().forEach(({ year, left, right }, at) => {
    const x = left * view.zoom + view.x, width = (right - left) * view.zoom;
    if (at % 2 === 0) add(byId("axis"), "rect", { x, width, height: "100%" });
    const box = { x: x + width / 2, y: view.height - 12, w: year ? 30 : 46, h: 14 };
    if (ticks.some((other) => collide(box, other, 4))) return;
    ticks.push(box);
    add(byId("axis"), "text", { x: box.x, y: box.y }, year ?? "no year");
  });
  return ticks;
}

// Name as many of `wanted` as fit, the most cited first. Names may cover only dimmed dots.
function drawNames(wanted, taken) {
  const rank = (dot) => (dot === view.selected ? 9 : 0) + dot.fame + (dot.bridges ? 1 : 0) + ((dot.number * 0.618) % 1) / 100;
  let room = (view.width * view.height * view.zoom ** 2) / (wanted.length < dots.length ? 60 : 190); // in pixels of text
  taken.push(...wanted.map((dot) => square(dot)));
  for (const dot of dots) dot.label.classList.remove("shown", "chosen");
  for (const dot of wanted.toSorted((a, b) => rank(b) - rank(a))) {
    const chosen = dot === view.selected;
    const box = room > 0 && beside({ ...dot, r: dot.r + 5 * chosen }, dot.size, taken, view.width, view.height);
    if (!box) continue;
    room -= box.w;
    taken.push(box);
    set(dot.label, { x: box.x, y: box.y, class: chosen ? "name shown chosen" : "name shown" });
  }
}
