// The app's own part of the map: marks show on their dots, and following needs no reload.
function showMarks() {
  for (const { node, card } of dots) node.dataset.mark = card.querySelector('.marks [aria-pressed="true"]')?.className ?? "";
}
new MutationObserver(showMarks).observe(byId("side"), { subtree: true, attributeFilter: ["aria-pressed"] });
showMarks();

// On coming back, the same paper is open.
const left = dots.find(({ card }) => card.dataset.paper === byId("main").dataset.place);
if (left) {
  arrange();
  select(left);
  left.card.focus({ preventScroll: true });
}

// A dot takes the keys of its card.
byId("dots").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  view.selected?.card.querySelector(`[data-key="${CSS.escape(event.key)}"]`)?.click();
});

byId("side").addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.matches(".follow form")) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, submitter));
  const reply = await fetch(form.action, { method: "POST", body, redirect: "manual", keepalive: true }).catch(() => null);
  if (reply?.type !== "opaqueredirect") return form.submit(); // the server's page says what failed
  const on = body.get("on") === "1";
  for (const other of document.querySelectorAll(".follow form")) {
    if (other.author.value === form.author.value) Object.assign(other.on, { value: Number(!on), ariaPressed: on });
  }
});
