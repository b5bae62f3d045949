// The page is whole without this script: every table is shown, and each board stands at its last move.
"use strict";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(text, onclick, ariaLabel = null) {
  return make("button", { type: "button", onclick, ariaLabel }, text);
}

function addStepper(stepper) {
  const moves = stepper.dataset.moves ? stepper.dataset.moves.split("|") : [];
  if (!moves.length || stepper.querySelector("output")) return;
  const shapes = stepper.querySelectorAll("[data-first]");
  const caption = make("output", {});
  const slider = make("input", { type: "range", min: 0, max: moves.length, ariaLabel: "Move" });
  const back = button("‹", () => show(slider.valueAsNumber - 1), "Previous move");
  const next = button("›", () => show(slider.valueAsNumber + 1), "Next move");

  function show(wanted) {
    const step = Math.max(0, Math.min(moves.length, wanted));
    slider.value = step;
    back.ariaDisabled = step === 0;
    next.ariaDisabled = step === moves.length;
    caption.value = step ? `Move ${step} of ${moves.length}: ${"OX"[step % 2]} plays ${moves[step - 1]}` : "The empty board";
    for (const shape of shapes) {
      const first = Number(shape.dataset.first);
      shape.classList.toggle("off", step < first || step > Number(shape.dataset.last));
      shape.classList.toggle("new", step === first);
    }
  }

  slider.oninput = () => show(slider.valueAsNumber);
  stepper.append(make("div", { className: "controls" }, back, slider, next), caption);
  show(moves.length);
}

function addCopyButton(details) {
  if (!navigator.clipboard || details.querySelector("button")) return;
  const code = details.querySelector("code");
  const copy = button("Copy", () =>
    navigator.clipboard.writeText(code.textContent).then(
      () => (copy.textContent = "Copied"),
      () => getSelection().selectAllChildren(code),
    ),
  );
  details.append(copy);
}

function addTabs(tabs) {
  const panels = [...tabs.children];
  if (panels.length < 2) return;
  const buttons = panels.map((panel, index) => button(panel.dataset.title, () => open(index)));

  function open(chosen) {
    panels.forEach((panel, index) => (panel.hidden = index !== chosen));
    buttons.forEach((each, index) => (each.ariaPressed = index === chosen));
  }

  tabs.prepend(make("div", { className: "filters", role: "group", ariaLabel: "Game" }, ...buttons));
  open(Number(tabs.dataset.open));
}

function enliven(root) {
  root.querySelectorAll(".stepper:not(details:not([open]) *)").forEach(addStepper);
  root.querySelectorAll(".case:not(details:not([open]) *)").forEach(addCopyButton);
}

enliven(document);
// A class can have thousands of boards, so a folded one gets its controls when it is opened.
document.addEventListener("toggle", (event) => enliven(event.target), true);
document.querySelectorAll(".tabs").forEach(addTabs);
document.querySelectorAll("figure").forEach((each) => (each.onclick = () => each.classList.toggle("zoomed")));
