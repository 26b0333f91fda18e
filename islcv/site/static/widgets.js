// Swap the pictures and captions that a widget's own Python drew. Nothing is computed here.
// The tree has a level for each control. A branch is [label, tree]; a leaf is [picture, caption].
"use strict";

class Widget {
  constructor(figure) {
    this.figure = figure;
    this.tree = JSON.parse(figure.querySelector("script").textContent);
    this.inputs = [...figure.querySelectorAll(".control :is(input, select, button)")];
    this.images = figure.querySelectorAll("img");
    this.caption = figure.querySelector("figcaption");
    this.folder = this.images[0].src;
    this.pictures = new Map();
    this.asked = this.shown = 0;
    this.branches = this.follow(this.inputs.map(positionOf)).branches;
    this.inputs.forEach((input, level) => {
      const button = input.matches("button");
      input.addEventListener(button ? "click" : "input", () => {
        if (button) input.value = (positionOf(input) + 1) % this.branches[level].length;
        this.update();
        this.preload(level);
      });
      for (const type of ["pointerenter", "focus"])
        input.addEventListener(type, () => this.preload(level));
    });
  }

  // Walk down the tree. One control may narrow the next, which then stops at its end.
  follow(wanted) {
    const branches = [];
    const positions = [];
    let node = this.tree;
    for (const position of wanted) {
      branches.push(node);
      positions.push(Math.min(position, node.length - 1));
      node = node[positions.at(-1)][1];
    }
    return { branches, positions, picture: node[0], caption: node[1] };
  }

  update() {
    const frame = this.follow(this.inputs.map(positionOf));
    this.branches = frame.branches;
    this.inputs.forEach((input, level) => {
      const labels = frame.branches[level].map(([label]) => label);
      place(input, labels, frame.positions[level]);
    });
    // The old picture stays until the new one is here, and a slow one never replaces a later one.
    const ticket = ++this.asked;
    const picture = this.load(frame.picture);
    const show = (caption) => {
      if (ticket < this.shown) return;
      this.shown = ticket;
      this.figure.ariaBusy = ticket < this.asked;
      this.caption.textContent = caption;
      if (picture.naturalWidth) for (const image of this.images) image.src = picture.src;
    };
    if (picture.complete && picture.naturalWidth) return show(frame.caption);
    this.figure.ariaBusy = true;
    picture.addEventListener("load", () => show(frame.caption));
    picture.addEventListener("error", () => show("This picture did not load. Move again to retry."));
  }

  load(name) {
    if (!this.pictures.has(name)) {
      const picture = new Image();
      picture.addEventListener("error", () => this.pictures.delete(name));
      picture.src = new URL(name, this.folder);
      this.pictures.set(name, picture);
    }
    return this.pictures.get(name);
  }

  // Fetch every picture that one control can reach, the nearest first.
  preload(level) {
    const now = this.inputs.map(positionOf);
    const distance = (position) => Math.abs(position - now[level]);
    const positions = [...this.branches[level].keys()].sort((a, b) => distance(a) - distance(b));
    for (const position of positions)
      this.load(this.follow(now.map((other, at) => (at === level ? position : other))).picture);
  }

  // Keep room for the longest caption, so that nothing jumps during a drag.
  reserveCaption() {
    const captions = (node, depth) =>
      depth ? node.flatMap(([, next]) => captions(next, depth - 1)) : [node[1]];
    const longer = (a, b) => (b.length > a.length ? b : a);
    const room = document.createElement("div");
    room.className = "room";
    room.dataset.longest = captions(this.tree, this.inputs.length).reduce(longer);
    this.caption.after(room);
  }
}

function positionOf(input) {
  if (input.matches("select")) return input.selectedIndex;
  return Number(input.type === "checkbox" ? input.checked : input.value);
}

function place(input, labels, position) {
  if (input.type === "range") {
    Object.assign(input, { max: labels.length - 1, value: position });
    input.setAttribute("aria-valuetext", labels[position]);
    input.nextElementSibling.textContent = labels[position];
  } else if (input.matches("select")) {
    if (labels.join("\n") !== [...input.options].map((option) => option.textContent).join("\n"))
      input.replaceChildren(...labels.map((label) => new Option(label)));
    input.selectedIndex = position;
  }
}

for (const figure of document.querySelectorAll(".widget")) new Widget(figure).reserveCaption();
