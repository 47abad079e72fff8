// The one queue through which every mark and undo goes.
//
// A step is sent at once, together with all earlier ones that have had no answer; the server takes
// each only once. A button shows as pressed only when the server says that the mark is saved.
import { $, $$, focusOn, parsed, say, stored, typing } from "./page.js";

const PATIENCE = 30000; // milliseconds
const UNDOABLE = 200;
const store = stored(`marks ${document.body.dataset.interest}`, { pending: [], done: [] });
let { pending, done } = store.read(); // steps without an answer; saved steps that can be undone
let failed = [];
let request; // the newest; it supersedes the others
let waiting = []; // those who were promised word of the answer

const paperOf = (form) => form.elements.paper.value;
const formsOf = (paper) => $$("form.marks").filter((form) => paperOf(form) === paper);
const wanted = (form) => pending.findLast((step) => step.paper === paperOf(form))?.mark ?? form.dataset.mark;
const shows = (button, mark) => button.matches(`.${mark === "serendipitous" ? "relevant" : mark}`);
const lastOfEach = (steps) => [...new Map(steps.map((step) => [step.paper, step])).values()];
const after = (stack, steps) =>
  steps.reduce((stack, step) => (step.undoes ? stack.filter(({ id }) => id !== step.undoes) : [...stack, step]), stack);

export const isSaving = () => pending.length > 0;
// Resolves when no step is pending: true if all were saved.
export const saved = () => new Promise((resolve) => (isSaving() ? waiting.push(resolve) : resolve(true)));

export function paint(marks = {}) {
  for (const form of $$("form.marks")) {
    if (Object.hasOwn(marks, paperOf(form))) form.dataset.mark = marks[paperOf(form)];
    const mark = wanted(form), busy = pending.some((step) => step.paper === paperOf(form));
    form.ariaBusy = busy;
    form.classList.toggle("unsaved", failed.some((step) => step.paper === paperOf(form)));
    for (const button of $$("button", form)) {
      button.ariaPressed = shows(button, form.dataset.mark);
      button.value = shows(button, mark) ? "none" : button.classList[0];
    }
  }
}

export function press(form, button) {
  add({ paper: paperOf(form), title: form.dataset.title, mark: button.value, before: wanted(form) });
}

export function undo() {
  const last = after(done, pending).at(-1);
  if (!last) return say("Nothing to undo");
  add({ paper: last.paper, title: last.title, mark: last.before, undoes: last.id });
  focusOn(formsOf(last.paper)[0]?.closest(".paper"));
}

// Catch up with other tabs, and send what an earlier page of this tab left unanswered.
export async function sync() {
  if (isSaving()) await send();
  const shown = $$("form.marks").map(paperOf), before = request;
  const answer = shown.length && (await ask({ shown }));
  if (answer.marks && request === before) paint(answer.marks);
}

export function offerUndo() {
  if (done.length) tell(done.at(-1));
}

function add(...steps) {
  pending.push(...steps.map((step) => ({ ...step, id: crypto.getRandomValues(new Uint32Array(3)).join("-") })));
  setFailed(failed.filter(({ paper }) => !steps.some((step) => step.paper === paper)));
  store.save({ pending, done });
  paint();
  send();
}

// Gives the server's answer, or else only a `refusal`.
async function ask(body, superseded) {
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE), superseded].filter(Boolean));
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const reply = await fetch(document.body.dataset.steps, { ...options, signal, keepalive: Boolean(body.steps) });
    if (reply.ok) return await reply.json();
    return { refusal: $("#message", parsed(await reply.text()))?.textContent ?? `The server answered ${reply.status}.` };
  } catch {
    return { refusal: "The server did not answer." };
  }
}

async function send() {
  request?.abort();
  const mine = (request = new AbortController());
  const steps = pending.map(({ id, paper, mark }) => ({ id, paper, mark }));
  let { marks, refusal } = await ask({ steps }, mine.signal);
  // It may be only the answer that was lost.
  if (!marks && request === mine) ({ marks } = await ask({ shown: steps.map((step) => step.paper) }, mine.signal));
  if (request === mine) settle(marks ?? {}, refusal);
}

function settle(marks, refusal) {
  const lost = lastOfEach(pending).filter((step) => marks[step.paper] !== step.mark);
  const taken = pending.filter((step) => !lost.some(({ paper }) => paper === step.paper));
  [done, pending] = [after(done, taken).slice(-UNDOABLE), []];
  store.save({ pending, done });
  if (taken.length) tell(taken.at(-1));
  else $("#notice .brief")?.remove();
  if (lost.length) {
    setFailed([...failed, ...lost], refusal ?? "It was changed elsewhere meanwhile.");
    if (!typing(document.activeElement)) focusOn(formsOf(lost[0].paper)[0]?.closest(".paper"));
  }
  paint(marks);
  for (const resolve of waiting.splice(0)) resolve(!lost.length);
  if (taken.length) document.dispatchEvent(new Event("marked"));
}

function tell({ mark, title, undoes }) {
  const text = undoes ? "Undone" : mark === "none" ? "Mark removed" : `Marked ${mark}`;
  say(text, { detail: title, action: !undoes && "Undo", act: undo }).classList.add("one-line");
}

function setFailed(steps, cause = "") {
  if (!cause && steps.length === failed.length) return;
  failed = steps;
  if (!steps.length) return $("#notice .failure")?.remove();
  const titles = steps.map(({ title, undoes }) => `${undoes ? "the undo for " : ""}“${title}”`).join(", ");
  say("Not saved:", { detail: `${titles}. ${cause}`, action: "Try again", act: () => add(...failed), failure: true });
}
