// Shows times in the visitor's zone, and keeps an open page up to date. Every page works without it.
"use strict";
const language = document.documentElement.lang;
const notice = document.getElementById("news");
const FORMATS = {
  moment: { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" },
  date: { day: "numeric", month: "short", year: "numeric" },
};
// The browser's regional form of the page's language, so that en-GB gets its own clock.
const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;
let skew = 1000 * document.body.dataset.now - Date.now() || 0; // the server's clock less the visitor's
let title = document.title;
let version = "";
let timer;
let address = location.pathname;

function showTimes(root) {
  const write = (node, text) => node.textContent === text || (node.textContent = text);
  for (const time of root.querySelectorAll("time[data-format]")) {
    write(time, new Date(time.dateTime).toLocaleString(locale, FORMATS[time.dataset.format]));
  }
  for (const span of root.querySelectorAll("[data-until]")) {
    const left = span.dataset.until - (Date.now() + skew) / 1000;
    const [unit, size] = [["day", 86400], ["hour", 3600], ["minute", 60]].find(([, s]) => left >= 1.5 * s) ?? ["second", 1];
    write(span, left < 1 ? "" : new Intl.RelativeTimeFormat(locale).format(Math.round(left / size), unit));
  }
}

// Changes only what differs, so that focus and opened folds stay. A form with data-keep stays whole.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data === fresh.data || (old.data = fresh.data));
  if (old.dataset.keep && old.dataset.keep === fresh.dataset.keep) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "data-new" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  let next = old.firstChild;
  const dropUntil = (stop) => {
    while (next !== stop) {
      const gone = next;
      next = next.nextSibling;
      gone.remove();
    }
  };
  for (const node of [...fresh.childNodes]) {
    let match = next;
    while (match && (match.nodeName !== node.nodeName || match.id !== node.id)) match = node.id ? match.nextSibling : null;
    if (match) {
      dropUntil(match);
      next = match.nextSibling;
      patch(match, node);
    } else old.insertBefore(node, next);
  }
  dropUntil(null);
}

// All that has an id and is shown, the nearest to this height on the screen first.
function placesNear(line) {
  const distance = (item) => {
    const { top, bottom } = item.getBoundingClientRect();
    return item.querySelector("[id]") ? Math.abs(top - line) : Math.max(top - line, line - bottom, 0);
  };
  const floats = (item) => item.closest(".poll") && getComputedStyle(item.closest(".poll")).position === "sticky";
  const places = [...document.querySelectorAll("main [id]")].filter((item) => (item.checkVisibility?.() ?? true) && !floats(item));
  return places.map((item) => [distance(item), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

const beingRead = () => (scrollY ? placesNear(innerHeight / 3) : []);

function unfold(target) {
  for (let fold = target; (fold = fold.parentElement.closest("details")); ) fold.open = true;
}

// What is being read stays where it is on the screen. Not every browser sees to that by itself.
function keepingPlace(change) {
  const words = (item) => (item.matches(".told, .speech") && item.querySelector(".words")) || item;
  const top = (item) => words(item).getBoundingClientRect().top;
  const before = beingRead().map((item) => [item.id, top(item), item.querySelector(".fold > [open]")]);
  change();
  const [id, was, inFull] = before.find(([id]) => document.getElementById(id)) ?? [];
  if (!id) return;
  const place = document.getElementById(id);
  unfold(place);
  if (inFull && !inFull.isConnected) place.querySelector(".fold > details")?.setAttribute("open", "");
  if (Math.abs(top(place) - was) >= 1) scrollBy(0, top(place) - was);
}

// The visitor may have voted in another tab. A pick that has not been sent stays.
function showVote(form, seat) {
  if (!form?.isConnected || !seat || seat === form.dataset.choice) return;
  const input = [...form.elements].find(({ name, value }) => name === "seat" && value === seat);
  if (!input) return;
  if (form.elements.seat.value === form.dataset.choice) input.checked = true;
  form.dataset.choice = seat;
  form.querySelector(".chosen .seat").replaceWith(input.nextElementSibling.cloneNode(true));
  form.querySelector(".chosen").hidden = false;
  form.querySelector("button").textContent = form.querySelector("button").dataset.change;
}

// A game that leaves the front page takes whoever is reading it along, to its own page.
function followsGame(page) {
  const board = beingRead()[0]?.closest(".board > .chronicle")?.parentElement;
  if (!board?.dataset.page || page.getElementById(board.id)) return false;
  for (const link of document.querySelectorAll("link:not([rel=stylesheet])")) link.setAttribute("href", link.href);
  history.pushState(null, "", board.dataset.page);
  delete board.dataset.page;
  [address, version] = [location.pathname, ""];
  return true;
}

// News stays marked until it has been on the screen for a while.
const news = () => [...document.querySelectorAll("[data-news]")];
const known = new Set(news().map((item) => item.id));
const onScreen = (item) => (item.checkVisibility?.() ?? true) && item.getBoundingClientRect().bottom > 0 && item.getBoundingClientRect().top < innerHeight;

function followNews() {
  for (const item of news()) {
    if (!known.has(item.id)) item.dataset.new = 0;
    known.add(item.id);
    if ("new" in item.dataset && !document.hidden && onScreen(item) && ++item.dataset.new > 8) delete item.dataset.new;
  }
  const unseen = news().filter((item) => item.dataset.new === "0");
  const count = unseen.length ? `(${unseen.length}) ` : "";
  if (document.title !== count + title) document.title = count + title;
  notice.hidden = !unseen.length;
  if (unseen.length) notice.hash = unseen[0].id;
  if (notice.lastChild.textContent !== `${unseen.length}`) notice.lastChild.textContent = unseen.length;
}

async function update() {
  try {
    const headers = version ? { "If-None-Match": version } : {};
    const form = document.querySelector("form.poll");
    const turn = form?.elements.turn.value;
    const query = form ? `?update&game=${form.dataset.game}&turn=${turn}` : "?update";
    const response = await fetch(query, { headers, cache: "no-store", signal: AbortSignal.timeout(20000) });
    if (response.status === 404) return location.reload();
    if (![200, 304].includes(response.status)) throw new Error(response.status);
    if (response.headers.has("Site-Time")) skew = 1000 * response.headers.get("Site-Time") - Date.now();
    if (response.status === 200) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (followsGame(page)) return update();
      showTimes(page);
      keepingPlace(() => {
        for (const part of [".masthead", "main", "footer"]) patch(document.querySelector(part), page.querySelector(part));
      });
      title = page.title;
      version = response.headers.get("ETag");
      followNews();
    }
    if (form?.elements.turn.value === turn) showVote(form, response.headers.get("Site-Vote"));
    document.body.classList.remove("offline");
  } catch {
    document.body.classList.add("offline");
  }
  schedule();
}

function schedule() {
  const seconds = Number(document.querySelector("main").dataset.every);
  clearTimeout(timer);
  if (seconds && location.protocol !== "file:") timer = setTimeout(update, 1000 * (document.hidden ? 30 : seconds) * (0.8 + 0.4 * Math.random()));
}

// A link to a message opens the fold that holds it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest("details:not([open])")) return;
  unfold(target);
  target.scrollIntoView();
}

// The other language opens at what is being read.
document.querySelector(".language").addEventListener("click", ({ currentTarget: link }) => {
  const places = placesNear(document.querySelector(".masthead").getBoundingClientRect().bottom + 1);
  const linked = places.find((item) => item.matches(":target") && onScreen(item));
  link.hash = scrollY ? ((linked ?? places[0])?.id ?? "") : "";
});
document.addEventListener("visibilitychange", () => document.hidden || !timer || update());
addEventListener("hashchange", reveal);
addEventListener("popstate", () => location.pathname === address || location.reload());
showTimes(document);
reveal();
schedule();
if (timer) setInterval(() => (keepingPlace(() => showTimes(document)), followNews()), 1000);
