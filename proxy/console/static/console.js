// Keyboard shortcuts. Every page works without this file.
"use strict";

// A text area, so that a pasted text keeps its line breaks; Enter searches all the same.
document.querySelector("textarea[name=what]")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

const review = document.querySelector("form.review");
if (review) {
  const cases = [...review.querySelectorAll(".case")];
  const reason = review.elements.reason;
  const all = review.querySelector(".select-all");
  const box = (item) => item.querySelector("input[name=id]");
  const boxes = cases.map(box).filter(Boolean);
  const verdicts = { r: "release", e: "redact", d: "reject" };
  let current = null;
  let armed = null;
  let implied = null;

  const count = () => {
    const ticked = boxes.filter((each) => each.checked).length;
    if (!all) return;
    all.checked = ticked === boxes.length;
    all.indeterminate = ticked > 0 && !all.checked;
    review.querySelector(".selected").textContent = ticked ? `${ticked} selected` : "Select all";
  };
  const move = (by) => {
    const next = cases[current ? cases.indexOf(current) + by : 0] ?? current;
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
  };
  const disarm = () => {
    armed?.classList.remove("armed");
    if (implied) implied.checked = false;
    armed = implied = null;
  };
  // A key only chooses. Nothing is sent until Enter, with a reason.
  const arm = (verdict) => {
    armed = review.querySelector(`button[value=${verdict}]`);
    if (!armed) return;
    if (current && !boxes.some((each) => each.checked)) {
      implied = box(current);
      if (implied) implied.checked = true;
    }
    armed.classList.add("armed");
    reason.focus();
  };

  review.addEventListener("focusin", (event) => {
    current = event.target.closest(".case") ?? current;
  });
  review.addEventListener("change", (event) => {
    if (event.target === all) boxes.forEach((each) => (each.checked = all.checked));
    if (event.target !== reason) implied = null;
    count();
  });
  reason?.addEventListener("keydown", (event) => {
    // An input method uses Enter and Escape to compose Chinese or Japanese.
    if (event.isComposing) return;
    if (event.key === "Enter" && armed) review.requestSubmit(armed);
    if (event.key === "Escape") {
      disarm();
      count();
      move(0);
    }
  });
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=checkbox]), select, textarea");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key;
    if (key === "j") move(1);
    else if (key === "k") move(-1);
    else if (key === "x") current && box(current)?.click();
    else if (key === "a") all?.click();
    else if (key === "o") current?.querySelector("a.open")?.click();
    else if (key in verdicts) {
      disarm();
      arm(verdicts[key]);
    } else return;
    event.preventDefault();
    count();
  });
  count();
  cases[0]?.focus({ preventScroll: true });
}
