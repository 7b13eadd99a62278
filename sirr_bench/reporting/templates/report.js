for (const tabs of document.querySelectorAll(".tabs")) {
  const buttons = [...tabs.children];
  const pages = tabs.parentElement.querySelectorAll(".page");
  tabs.addEventListener("click", ({ target }) => {
    if (!buttons.includes(target)) return;
    buttons.forEach((button, index) => {
      button.setAttribute("aria-pressed", button === target);
      pages[index].hidden = button !== target;
    });
  });
}

for (const slider of document.querySelectorAll(".slider")) {
  const [first, second] = slider.querySelectorAll("input");
  let held = first;

  // A handle pushes the other ahead of it.
  const show = (moved) => {
    if (first.valueAsNumber > second.valueAsNumber) first.value = second.value = moved.value;
    slider.style.setProperty("--first", `${first.value}%`);
    slider.style.setProperty("--second", `${second.value}%`);
  };
  const share = (event) => (100 * (event.clientX - slider.getBoundingClientRect().left)) / slider.clientWidth;
  const drag = (event) => {
    held.value = share(event);
    show(held);
  };

  slider.addEventListener("input", ({ target }) => show(target));
  slider.addEventListener("pointerdown", (event) => {
    held = 2 * share(event) < first.valueAsNumber + second.valueAsNumber ? first : second;
    slider.setPointerCapture(event.pointerId);
    drag(event);
  });
  slider.addEventListener("pointermove", (event) => slider.hasPointerCapture(event.pointerId) && drag(event));
  show(first);
}
