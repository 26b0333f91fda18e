// Lay the slides out with fit.js, and hand them to reveal.js.
"use strict";

const LONGEST_RUNNING_HEAD = 160; // letters, which fill two lines
const stage = document.querySelector(".slides");

function layOut() {
  const ideas = [...stage.children];
  stage.replaceChildren();
  let heading = null;
  for (const idea of ideas) {
    const blocks = [...idea.children];
    let opensWithHeading = blocks[0].matches(HEADING);
    heading = blocks.findLast((block) => block.matches(HEADING)) ?? heading;
    deal(blocks, () => {
      const sheet = addSlide();
      if (heading?.textContent.length < LONGEST_RUNNING_HEAD && !opensWithHeading)
        sheet.append(runningHead(heading));
      opensWithHeading = false;
      return sheet;
    });
  }
  [...stage.children].forEach(finish);
}

function addSlide() {
  const slide = stage.appendChild(document.createElement("section"));
  const sheet = slide.appendChild(document.createElement("div"));
  sheet.className = "sheet";
  slide.append(document.getElementById("foot").content.cloneNode(true));
  return sheet;
}

function runningHead(heading) {
  const head = document.createElement("p");
  head.className = "running";
  head.append(...heading.cloneNode(true).childNodes);
  return head;
}

// Name the slide for links, and make a fragment of whatever waits for a later key press.
function finish(slide, position, slides) {
  const sheet = slide.querySelector(".sheet");
  enlarge(sheet);
  const [name, ...others] = sheet.querySelectorAll(":scope > [data-slide]");
  if (name) slide.id = name.dataset.slide;
  for (const block of others) block.id = block.dataset.slide;
  const wait = (node, step, ...classes) => {
    node.classList.add("fragment", ...classes);
    node.dataset.fragmentIndex = step;
  };
  const blocks = shownOn(sheet);
  for (const block of blocks)
    if (block.dataset.step !== blocks[0].dataset.step) wait(block, block.dataset.step);
  for (const option of sheet.querySelectorAll("[data-marked-at]"))
    wait(option, option.dataset.markedAt, "custom");
  if (position === 0) slide.querySelector("footer a").textContent = "Read the lesson";
  slide.querySelector(".count").textContent = `${position + 1} / ${slides.length}`;
}

// A link opens on its question, even if the talk has been past it, and never on the answer.
function openAt(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(2)));
  if (target) Reveal.navigateFragment(Number(target.dataset.fragmentIndex ?? -1));
}

// reveal.js ignores keys while a control has the focus, and a clicker would move the slider.
function shareTheKeyboard() {
  for (const control of stage.querySelectorAll(".control :is(input, select, button)")) {
    let pointed = false;
    control.parentElement.addEventListener("pointerdown", () => (pointed = true));
    control.addEventListener("blur", () => (pointed = false));
    const done = control.matches("select") ? "change" : "click";
    control.addEventListener(done, () => pointed && control.blur());
    control.addEventListener("keydown", (event) => {
      const turn = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
      event.stopPropagation();
      if (!turn && event.key !== "Escape") return;
      event.preventDefault();
      control.blur();
      turn?.();
    });
  }
}

async function present() {
  const fonts = ["400", "600"].map((weight) => document.fonts.load(`${weight} 1em Slides`));
  await Promise.allSettled([...fonts, ...[...document.images].map((image) => image.decode())]);
  layOut();
  shareTheKeyboard();
  const link = location.hash;
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    minScale: 0.1,
    center: false,
    controls: false,
    hash: true,
    fragmentInURL: false,
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes],
  });
  openAt(link);
  addEventListener("hashchange", (event) => openAt(new URL(event.newURL).hash));
}

present();
