// What every page does.
import "./picker.js";

const on = (type, selector, act) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  });

const closeMenus = (except) =>
  document.querySelectorAll("details.menu[open]").forEach((menu) => {
    if (!menu.contains(except)) menu.open = false;
  });

const showMark = (within) => within.querySelector(".text mark")?.scrollIntoView({ block: "center" });

document.addEventListener("click", (event) => closeMenus(event.target));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus(null);
  const isTyping = event.target.closest("input, textarea, select");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  const box = document.querySelector("#query") ?? document.querySelector("[role=search] input");
  if (!box) return;
  event.preventDefault();
  box.focus();
  box.select();
});

on("click", "[data-confirm]", (button, event) => {
  if (!confirm(button.dataset.confirm)) event.preventDefault();
});

on("click", "[data-copy]", async (button) => {
  const label = button.textContent;
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
});

on("change", "[data-tick-all]", (box) =>
  box.form.querySelectorAll("[name=documents]").forEach((each) => (each.checked = box.checked)),
);

on("change", "[data-submits]", (control) => control.form.requestSubmit());

// A list that refreshes itself must not undo what the user is doing in it.
on("htmx:before:swap", "[data-live]", (list, event) => {
  if (list.querySelector("[name=documents]:checked, details[open]")) event.preventDefault();
});

// The browser may keep a whole page in memory for the back button, whatever the headers say.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.addEventListener("htmx:after:settle", (event) => {
  if (event.target.id === "pane" && !event.target.querySelector(".picture")) showMark(event.target);
});
if (!document.querySelector(".picture")) showMark(document);
