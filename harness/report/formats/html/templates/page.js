// The page is whole without this script: every table is shown, and each board stands at its last move.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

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
    stepper.parentElement.classList.toggle("rewound", step < moves.length);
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

function enliven(root) {
  all(".stepper:not(details:not([open]) *)", root).forEach(addStepper);
  all(".case:not(details:not([open]) *)", root).forEach(addCopyButton);
}

// Tabs. The open panels are kept in the history entry, which outlasts a reload.

const tabOf = new Map();

function openPanel(chosen) {
  for (const panel of all(":scope > .panel", chosen.parentElement)) {
    panel.classList.toggle("shut", panel !== chosen);
    tabOf.get(panel).ariaPressed = panel === chosen;
  }
}

function rememberPanels() {
  const panels = [...tabOf.keys()].map((panel) => !panel.classList.contains("shut"));
  if (panels.length) history.replaceState({ panels }, "");
}

function addTabs(tabs) {
  const panels = [...tabs.children];
  if (panels.length < 2) return;
  for (const panel of panels) tabOf.set(panel, button(panel.dataset.title, () => (openPanel(panel), rememberPanels())));
  tabs.prepend(make("div", { className: "filters", role: "group", ariaLabel: "Game" }, ...panels.map((each) => tabOf.get(each))));
  openPanel(panels[Number(tabs.dataset.open)]);
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let each = target; each; each = each.parentElement) {
    if (tabOf.has(each)) openPanel(each);
    if (each.tagName === "DETAILS") each.open = true;
  }
}

// A leaderboard starts with its first rows, the user's own and the first at fault. The rest fold.

function addFold(board) {
  const rows = all("tbody tr", board);
  const faulty = rows.filter((row) => row.querySelector(".wrong, .crashed, .timeout"));
  const own = rows.filter((row) => row.matches(".mine"));
  const pressing = [...new Set([rows[0], ...own, faulty[0], rows[1], rows[2], ...faulty, ...rows])].filter(Boolean);
  const toggle = button(`All ${rows.length}`, () => {
    toggle.ariaExpanded = board.classList.toggle("unfolded");
    toggle.textContent = toggle.ariaExpanded === "true" ? "Fewer" : `All ${rows.length}`;
  });
  for (const [name, shown] of [["phone-fold", 5], ["laptop-fold", 7]]) {
    if (rows.length <= shown + 1) continue;
    [toggle, ...pressing.slice(shown)].forEach((each) => each.classList.add(name));
    toggle.ariaExpanded = false;
    board.prepend(toggle);
  }
}

// One tip serves the points of charts and the names of strategies, on hover, tap or focus.

const tip = make("div", { className: "tip", role: "tooltip", hidden: true });

function showTip(event) {
  const source = event.target.closest?.(".point, [data-tip]");
  const text = source && (source.dataset.tip ?? source.ariaLabel);
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = 0;
  const box = (source.matches(".point") ? source.lastElementChild : source).getBoundingClientRect();
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const above = box.top - tip.offsetHeight - 10;
  tip.style.left = `${scrollX + Math.max(8, Math.min(box.left + box.width / 2 - tip.offsetWidth / 2, room))}px`;
  tip.style.top = `${scrollY + (above > 48 ? above : box.bottom + 10)}px`;
}

function addPointKeys(svg) {
  const points = all(".point", svg);
  if (!points.length) return;
  // A chart is one stop for Tab, and the arrow keys go from point to point.
  points[0].setAttribute("tabindex", 0);
  svg.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    points.at((points.indexOf(event.target) + step) % points.length).focus();
  };
  // A finger is wider than a marker, so a tap goes to the nearest point.
  svg.onclick = (event) => {
    const distance = (point) => {
      const box = point.lastElementChild.getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
    };
    const nearest = points.reduce((one, other) => (distance(other) < distance(one) ? other : one));
    if (event.target.closest("a") || distance(nearest) > 24) return;
    nearest.focus({ preventScroll: true });
    showTip({ target: nearest });
  };
}

enliven(document);
// A class can have thousands of boards, so a folded one gets its controls when it is opened.
document.addEventListener("toggle", (event) => enliven(event.target), true);
all(".tabs").forEach(addTabs);
all(".leaderboard").forEach(addFold);
all(".chart svg").forEach(addPointKeys);

reveal(location.hash);
[...tabOf.keys()].filter((_, index) => history.state?.panels?.[index]).forEach(openPanel);
addEventListener("hashchange", () => (reveal(location.hash), rememberPanels()));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.getAttribute("href"));
  if (link || !event.target.closest(".menu")) all(".menu").forEach((menu) => (menu.open = false));
});

document.body.append(tip);
for (const type of ["mouseover", "focusin"]) document.addEventListener(type, showTip);
document.addEventListener("keydown", (event) => event.key === "Escape" && (tip.hidden = true));

let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = all("main details:not([open])");
  openedToPrint.forEach((each) => (each.open = true));
});
addEventListener("afterprint", () => openedToPrint.forEach((each) => (each.open = false)));
