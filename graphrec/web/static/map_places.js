// Geometry alone: where dots and labels go in a box of some size. A box is {x, y, w, h}, by its centre.
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const square = ({ x, y, r }) => ({ x, y, w: 2 * r, h: 2 * r });
const overlap = (a, b, gap) => [(a.w + b.w) / 2 + gap - Math.abs(a.x - b.x), (a.h + b.h) / 2 + gap - Math.abs(a.y - b.y)];
const collide = (a, b, gap = 0) => Math.min(...overlap(a, b, gap)) > 0;

// Move `box` out of `fixed` by the shortest way, or by a share of it.
function leave(box, fixed, gap, share = 1) {
  const [across, down] = overlap(box, fixed, gap);
  if (across <= 0 || down <= 0) return;
  if (across < down) box.x += (box.x < fixed.x ? -across : across) * share;
  else box.y += (box.y < fixed.y ? -down : down) * share;
}

// Nudge spots apart until none overlap. `confine` keeps one where it may be.
function settle(spots, gap, confine) {
  for (let round = 0; round < 120; round++) {
    spots.forEach((a, i) => {
      for (let j = 0; j < i; j++) {
        const b = spots[j];
        const dx = a.x - b.x || Math.cos(i) / 10, dy = a.y - b.y || Math.sin(i) / 10;
        const reach = a.r + b.r + gap;
        if (Math.abs(dx) > reach || Math.abs(dy) > reach) continue;
        const push = Math.max(0, reach / Math.hypot(dx, dy) - 1) / 2;
        a.x += dx * push; a.y += dy * push;
        b.x -= dx * push; b.y -= dy * push;
      }
    });
    spots.forEach(confine);
  }
}

// The map's own layout, along the longer side. Each cluster's title gets a clearing in its middle.
function byTopic(dots, titles, width, height) {
  const margin = Math.max(32, Math.min(width, height) * (dots.length < 20 ? 0.2 : 0.08));
  const spots = dots.map(({ at, r }) => {
    const [x, y] = width < height ? at.toReversed() : at;
    return { x: margin + x * (width - 2 * margin), y: margin + y * (height - 2 * margin), r, w: 2 * r, h: 2 * r };
  });
  const inside = (box, edge) => {
    box.x = clamp(box.x, box.w / 2 + edge, width - box.w / 2 - edge);
    box.y = clamp(box.y, box.h / 2 + edge, height - box.h / 2 - edge);
  };
  const boxes = titles.map((size, place) => {
    const own = spots.filter((_, at) => dots[at].cluster === place + 1);
    return { ...size, x: mean(own.map((spot) => spot.x)), y: mean(own.map((spot) => spot.y)) };
  });
  const widest = 2 * Math.max(...dots.map((dot) => dot.r));
  for (let round = 0; round < 60; round++) {
    for (const box of boxes) {
      for (const other of boxes) if (other !== box) leave(box, other, widest + 6, 0.5);
      inside(box, widest + 8);
    }
  }
  settle(spots, width < 500 ? 4 : 8, (spot) => {
    for (const box of boxes) leave(spot, box, 5);
    inside(spot, 12);
  });
  return { spots, boxes, columns: [] };
}

// A lane for each cluster, and a column for each year that has papers. Busy ones get more room.
function byTime(dots, titles, width, height) {
  const stretches = (weights, start, end) => {
    const unit = (end - start) / (mean(weights) * weights.length);
    return weights.map((weight) => [start, (start += weight * unit)]);
  };
  const count = (key, value) => dots.filter((dot) => dot[key] === value).length;
  const years = [...new Set(dots.map((dot) => dot.year))].sort((a, b) => a - b);
  const across = stretches(years.map((year) => 1 + Math.sqrt(count("year", year))), 12, width - 12);
  const lanes = stretches(titles.map((_, at) => dots.length / 6 + count("cluster", at + 1)), 2, height - 24);
  const boxes = titles.map((size, at) => ({ ...size, x: 14 + size.w / 2, y: lanes[at][0] + 4 + size.h / 2 }));
  const cells = dots.map(({ year, cluster }) => {
    const [top, bottom] = lanes[cluster - 1];
    return [...across[years.indexOf(year)], top + titles[cluster - 1].h + 6, bottom];
  });
  const spots = dots.map(({ r }, at) => {
    const [left, right, top, bottom] = cells[at];
    return { x: (left + right) / 2, y: top + (bottom - top) * (0.2 + 0.6 * ((at * 0.618) % 1)), r };
  });
  settle(spots, 4, (spot, at) => {
    const [left, right, top, bottom] = cells[at];
    spot.x = clamp(spot.x, left + 1, right - 1);
    spot.y = clamp(spot.y, top + spot.r, bottom - spot.r);
  });
  return { spots, boxes, columns: years.map((year, at) => ({ year, left: across[at][0], right: across[at][1] })) };
}

// A box of this size beside `spot` that is in view and hits nothing `taken`, if there is one.
function beside(spot, size, taken, width, height) {
  const dx = spot.r + size.w / 2 + 4, dy = spot.r + size.h / 2 + 3;
  return [[0, dy], [0, -dy], [dx, 0], [-dx, 0], ...[dy, -dy].flatMap((y) => [[size.w / 2, y], [-size.w / 2, y]])]
    .map(([x, y]) => ({ ...size, x: spot.x + x, y: spot.y + y }))
    .filter(({ x, y, w, h }) => x > w / 2 + 2 && x < width - w / 2 - 2 && y > h / 2 && y < height - h / 2)
    .find((box) => !taken.some((other) => collide(box, other, 1.5)));
}

// The spot that an arrow key leads to: near, and well in line.
function towards(from, spots, [dx, dy]) {
  const cost = (spot) => {
    const ahead = (spot.x - from.x) * dx + (spot.y - from.y) * dy;
    return ahead > 0 ? ahead + 2 * Math.abs((spot.x - from.x) * dy + (spot.y - from.y) * dx) : Infinity;
  };
  return spots.reduce((best, spot) => (cost(spot) < cost(best) ? spot : best), from);
}
