// What the other modules share: finding elements, loading pages, and notices.
export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
export const load = async (url) => parsed(await (await fetch(url)).text());
export const typing = (element) => element.matches("input:not([type=range], [type=checkbox]), select, textarea");

// A value that outlasts the page, for this tab and this sign-in alone.
export function stored(name, initial) {
  const key = `${document.body.dataset.signIn} ${name}`;
  const save = (value) => {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      sessionStorage.removeItem(key); // it is full, and an older value would mislead
    }
  };
  return { read: () => JSON.parse(sessionStorage.getItem(key)) ?? initial, save };
}

export function focusOn(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

// A notice gives way to the next, and fades. A `failure` stays until it is dealt with.
export function say(text, { detail, action, act, failure } = {}) {
  const box = $("#blank-notice").content.firstElementChild.cloneNode(true);
  $("strong", box).textContent = text;
  if (detail) $("p", box).append(" ", Object.assign(document.createElement("span"), { textContent: detail }));
  if (action) $("p", box).after(Object.assign(document.createElement("button"), { textContent: action, onclick: act }));
  box.classList.add(failure ? "failure" : "brief");
  if (failure) box.role = "alert";
  $(failure ? "#notice .failure" : "#notice .notice:not(.failure)")?.remove();
  $("#notice").append(box);
  if (!failure) setTimeout(() => box.matches(":hover, :focus-within") || box.remove(), 12000);
  return box;
}
