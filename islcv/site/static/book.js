// Small comforts of a page: the contents follow the reader, and a phone can see a figure whole.
"use strict";

const contents = document.querySelector(".contents details");
if (contents) {
  const links = [...contents.querySelectorAll("a")];
  const headingOf = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
  const markSection = () => {
    const passed = (link) => headingOf(link).getBoundingClientRect().top < innerHeight / 3;
    const current = links.findLast(passed);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  };
  addEventListener("scroll", markSection, { passive: true });
  markSection();
  // The contents are a fold only where there is no room for them beside the text.
  const wide = matchMedia("(min-width: 70rem)");
  wide.onchange = () => (contents.open = wide.matches);
  wide.onchange();
}

// On a phone a figure keeps a size that can be read, and scrolls sideways.
for (const picture of document.querySelectorAll(".picture")) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.className = "zoom";
  const describe = () => {
    const whole = picture.classList.contains("whole");
    const scrolls = picture.scrollWidth > picture.clientWidth + 1;
    button.textContent = whole ? "Enlarge the figure" : "Swipe for the rest, or tap here to see it whole";
    button.hidden = !whole && !scrolls;
    if (scrolls) picture.tabIndex = 0;
    else picture.removeAttribute("tabindex");
  };
  button.onclick = () => {
    picture.classList.toggle("whole");
    describe();
  };
  picture.after(button);
  new ResizeObserver(describe).observe(picture);
}
