// Moves a suggested person or group into the form's list, and out again.

document.addEventListener("click", (event) => {
  const picker = event.target.closest(".picker");
  const suggestion = event.target.closest("[data-pick]");
  if (suggestion) {
    const chip = suggestion.nextElementSibling.content.cloneNode(true);
    const chosen = picker.querySelector(".chips");
    if (!chosen.querySelector(`[value="${suggestion.dataset.pick}"]`)) chosen.append(chip);
    const box = picker.querySelector("[type=search]");
    box.value = "";
    box.setCustomValidity("");
    box.focus();
  }
  event.target.closest("[data-remove]")?.closest("li").remove();
  document.querySelectorAll(".picker .sheet").forEach((sheet) => sheet.replaceChildren());
});

document.addEventListener("keydown", (event) => {
  const picker = event.target.closest(".picker");
  if (!picker) return;
  const stops = [...picker.querySelectorAll("[type=search], [data-pick]")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Enter" && event.target === stops[0]) {
    event.preventDefault();
    stops[1]?.click();
  }
});

// A name that was typed but not chosen would be left out without a word.
document.addEventListener("input", ({ target: box }) => {
  if (!box.matches(".picker [type=search]")) return;
  box.setCustomValidity(box.value.trim() && "Choose one of the suggestions, or empty this box.");
});
