"use strict";

const filters = document.getElementById("filters");
const details = document.getElementById("details");
const articles = [...document.querySelectorAll("article")].map((article) => ({
  article,
  nuggets: [...article.querySelectorAll(".nugget")],
}));

function counted(shown, total, noun) {
  const share = shown === total ? "" : `${shown.toLocaleString("en")} of `;
  return `${share}${total.toLocaleString("en")} ${noun}${total === 1 ? "" : "s"}`;
}

function applyFilters() {
  const refused = { type: new Set(), realis: new Set(), outcome: new Set() };
  for (const box of filters.querySelectorAll("input[name]:not(:checked)")) refused[box.name].add(box.value);
  const onlyMatches = document.getElementById("only-matches").checked;
  let total = 0;
  let shown = 0;
  let documents = 0;
  for (const { article, nuggets } of articles) {
    const before = shown;
    for (const nugget of nuggets) {
      const { type, realis, outcome } = nugget.dataset;
      const hide = refused.type.has(type) || refused.realis.has(realis) || refused.outcome.has(outcome);
      nugget.toggleAttribute("hidden", hide);
      shown += !hide;
    }
    article.hidden = onlyMatches && shown === before;
    documents += !article.hidden;
    total += nuggets.length;
  }
  for (const family of filters.querySelectorAll(".family")) {
    const [heading, ...members] = family.querySelectorAll("input");
    heading.checked = members.every((box) => box.checked);
    heading.indeterminate = !heading.checked && members.some((box) => box.checked);
  }
  const summary = `${counted(shown, total, "nugget")} in ${counted(documents, articles.length, "document")}`;
  document.getElementById("summary").textContent = summary;
}

function checkAll(parent, checked) {
  for (const box of parent.querySelectorAll("input")) box.checked = checked;
}

filters.addEventListener("change", ({ target }) => {
  if (!target.name && target.closest(".family")) checkAll(target.closest(".family"), target.checked);
  applyFilters();
});
filters.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  checkAll(target.closest("fieldset"), target.value === "all");
  applyFilters();
});
filters.addEventListener("submit", (event) => event.preventDefault());

// A label stands for its own nugget, and a word for every nugget that covers it.
function nuggetsAt(element) {
  const label = element?.closest(".label");
  if (label) return [label.parentElement];
  if (!element?.matches(".words")) return [];
  const column = Number(element.style.gridColumnStart);
  return [...element.parentElement.querySelectorAll(".nugget:not([hidden]) mark")]
    .filter(({ style }) => Number(style.gridColumnStart) <= column && column < Number(style.gridColumnEnd))
    .map((mark) => mark.parentElement);
}

// The system gave a missed nugget no hopper, so that one shows its gold hopper.
function hopperOf(nugget) {
  const key = nugget.dataset.outcome === "missed" ? "data-gold-hopper" : "data-hopper";
  if (!nugget.hasAttribute(key)) return [nugget];
  return [...nugget.closest("article").querySelectorAll(`[${key}="${nugget.getAttribute(key)}"]`)];
}

let lit = [];

function light(element) {
  const pointed = nuggetsAt(element);
  const chosen = pointed.length ? pointed : nuggetsAt(document.activeElement);
  for (const nugget of lit) nugget.classList.remove("lit");
  lit[0]?.closest("article").classList.remove("dimmed");
  lit = chosen.flatMap(hopperOf);
  for (const nugget of lit) nugget.classList.add("lit");
  lit[0]?.closest("article").classList.add("dimmed");
  details.textContent = chosen.map((nugget) => nugget.querySelector(".label").title).join("  |  ");
}

document.addEventListener("mouseover", ({ target }) => light(target));
document.addEventListener("focusin", ({ target }) => light(target));
document.addEventListener("focusout", ({ relatedTarget }) => light(relatedTarget));
document.documentElement.addEventListener("mouseleave", () => light(null));
// Safari does not focus a button that is clicked.
document.addEventListener("click", ({ target }) => target.closest(".label")?.focus());
applyFilters();
