// Mark questions, keep first picks in the browser, and show scores and progress.
"use strict";

// A pick is "right", "skipped", or the position of a wrong option.
const picks = {
  unsaved: new Map(), // for a browser that refuses to store anything
  get(id) {
    try {
      return localStorage.getItem(`islcv:${id}`) ?? this.unsaved.get(id) ?? null;
    } catch {
      return this.unsaved.get(id) ?? null;
    }
  },
  set(id, pick) {
    try {
      if (pick === null) localStorage.removeItem(`islcv:${id}`);
      else localStorage.setItem(`islcv:${id}`, pick);
    } catch {
      this.unsaved.set(id, pick);
    }
  },
};

const questions = [...document.querySelectorAll(".question")];
const optionsOf = (question) => [...question.querySelectorAll(".option")];
const isAnswer = (pick) => pick !== null && pick !== "skipped";
const element = (name, properties) => Object.assign(document.createElement(name), properties);

function pickedOption(question) {
  const pick = picks.get(question.id);
  return pick === "right" ? question.querySelector("[data-right]") : optionsOf(question)[pick];
}

function choose(question, pick) {
  if (!isAnswer(picks.get(question.id))) picks.set(question.id, pick);
  showState();
}

function setUp(question) {
  optionsOf(question).forEach((option, position) => {
    option.querySelector("summary").addEventListener("click", () => {
      option.classList.add("tried");
      choose(question, "right" in option.dataset ? "right" : String(position));
    });
  });
  const answer = document.querySelector(`[data-answers="${question.id}"]`);
  if (!answer) return;
  const skip = element("button", { type: "button", textContent: "Skip, and show the result" });
  skip.addEventListener("click", () => {
    choose(question, "skipped");
    answer.tabIndex = -1;
    answer.focus({ preventScroll: true });
  });
  question.append(skip);
}

function showState() {
  for (const question of questions) {
    const waiting = picks.get(question.id) === null;
    question.classList.toggle("done", !waiting);
    document.querySelector(`[data-answers="${question.id}"]`)?.classList.toggle("shown", !waiting);
    const picked = pickedOption(question);
    for (const option of optionsOf(question)) option.classList.toggle("first", option === picked);
  }
  document.querySelectorAll(".score").forEach(showScore);
  document.querySelectorAll(".progress").forEach(showProgress);
}

function tally(ids) {
  const answers = ids.map((id) => picks.get(id)).filter(isAnswer);
  return { answered: answers.length, right: answers.filter((pick) => pick === "right").length };
}

function showScore(panel) {
  const { answered, right } = tally(questions.map((question) => question.id));
  const left = questions.length - answered;
  panel.hidden = !questions.length;
  panel.querySelector(".tally").textContent = answered
    ? `Your score: ${right} of ${answered} right at the first pick.` +
      (left ? ` ${left} more to answer on this page.` : "")
    : "Your score appears here. Only your first pick counts.";
  const missed = questions.filter((question) => pickedOption(question)?.matches(":not([data-right])"));
  const sections = new Map(missed.flatMap(sectionsFor));
  const items = [...sections].map(([href, textContent]) => {
    const item = element("li");
    item.append(element("a", { href, textContent }));
    return item;
  });
  panel.querySelector("ul").replaceChildren(...items);
  panel.querySelector(".again").hidden = !items.length;
  panel.querySelector("button").hidden = questions.every(({ id }) => picks.get(id) === null);
}

// The sections that the picked and the right explanations link to, or else the question's own.
function sectionsFor(question) {
  const explanations = [pickedOption(question), question.querySelector("[data-right]")];
  const links = explanations.flatMap((option) => [...option.querySelectorAll("a[data-section]")]);
  if (links.length) return links.map((link) => [link.href, link.dataset.section]);
  const precedes = (node) => node.compareDocumentPosition(question) & Node.DOCUMENT_POSITION_FOLLOWING;
  const heading = [...document.querySelectorAll("main :is(h1, h2, h3)")].findLast(precedes);
  const title = heading?.textContent ?? document.title;
  if (heading && question.matches(".prediction")) return [[`#${heading.id}`, title]];
  const name = question.querySelector(".stem strong")?.textContent.replace(/\.$/, "");
  return [[`#${question.id}`, name ? `${title}: ${name}` : title]];
}

function showProgress(place) {
  const ids = place.dataset.questions.split(" ").filter(Boolean);
  const { answered, right } = tally(ids);
  if (!ids.length) return;
  const words = answered
    ? `${answered} of ${ids.length} answered, ${right} right`
    : `${ids.length} question${ids.length > 1 ? "s" : ""}`;
  const bar = element("progress", { max: ids.length, value: answered, ariaHidden: "true" });
  place.replaceChildren(bar, words);
}

function startOver() {
  for (const question of questions) {
    picks.set(question.id, null);
    for (const option of optionsOf(question)) {
      option.open = false;
      option.classList.remove("tried");
    }
  }
  showState();
  questions[0].querySelector("summary").focus();
}

for (const question of questions) {
  setUp(question);
  pickedOption(question)?.classList.add("tried");
  pickedOption(question)?.toggleAttribute("open", true);
}
for (const button of document.querySelectorAll(".score button")) button.onclick = startOver;
showState();
// Picks may have been made since: on a page that the reader has come back from, or in another tab.
for (const type of ["pageshow", "storage"]) addEventListener(type, showState);
