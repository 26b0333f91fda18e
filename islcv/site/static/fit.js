// Make every slide fit by measuring it. What does not fit goes on to another slide; type never
// shrinks. Pictures give way first, down to the size that slides.css allows.
"use strict";

const HEADING = "h1, h2, h3, h4, h5, h6";
const PROSE = "p, ul, ol";
const WHOLE = "figure, img, svg, video, iframe, tr, .formula, .options > li";

const overflows = (sheet) => sheet.scrollHeight > sheet.clientHeight;
const shownOn = (sheet) => [...sheet.children].filter((block) => !block.matches(".notes, .running"));
const isContent = (block) => !block.matches(HEADING);

// Deal one idea's blocks onto as many sheets as they need. `newSheet` gives an empty one.
function deal(blocks, newSheet) {
  let sheet = newSheet();
  while (blocks.length) {
    const block = blocks.shift();
    const alone = !shownOn(sheet).some(isContent);
    sheet.append(block);
    blocks.unshift(...splitColumns(block, sheet));
    if (block.matches(".notes") || !overflows(sheet)) continue;
    const rest = alone ? makeFit(block, sheet) : block;
    if (!rest) continue;
    rest.remove();
    const full = sheet;
    sheet = newSheet();
    if (!alone) bringContext(block, full, sheet);
    blocks.unshift(rest);
  }
}

// The earlier block that this one makes little sense without, if any.
function leadOf(block, shown) {
  const last = shown.at(-1);
  if (last.matches(".label, .asked") || last.textContent.trim().endsWith(":")) return last;
  if (last.matches(".code") && block.matches(".printed, .output")) return last;
  const result = shown.findLast((other) => !other.matches(PROSE));
  return block.matches(PROSE) && result?.matches(".figure, .printed, .output") ? result : null;
}

// Take a block's lead to the next sheet, if both fit. A figure that has a slide is shown again.
function bringContext(block, full, next) {
  const shown = shownOn(full);
  const lead = leadOf(block, shown);
  if (!lead) return;
  const moves = shown.slice(0, shown.indexOf(lead)).some(isContent);
  if (!moves && !lead.matches(".figure")) return;
  const context = moves ? [...full.children].slice([...full.children].indexOf(lead)) : [lead];
  const copies = context.map((node) => node.cloneNode(true));
  if (!moves) copies[0].dataset.step = block.dataset.step;
  next.append(...copies, block);
  const unwanted = overflows(next) ? copies : moves ? context : [];
  for (const node of [...unwanted, block]) node.remove();
}

// Set a slide of words in the largest type that it has room for.
function enlarge(sheet) {
  if (sheet.querySelector(":scope > figure")) return;
  const [only, another] = shownOn(sheet);
  if (only?.matches(".printed:not(.punchline)") && !another) {
    only.classList.add("punchline"); // With a slide to itself, it is the point.
    only.classList.toggle("punchline", !overflows(sheet));
  }
  for (const size of ["38px", "35px", "32px", ""]) {
    sheet.style.fontSize = size;
    if (!overflows(sheet) && sheet.scrollWidth <= sheet.clientWidth) return;
  }
}

// Shrink or cut a block that is too tall by itself, and return what was cut off.
function makeFit(block, sheet) {
  sheet.classList.add("crowded");
  if (!overflows(sheet) || block.matches(WHOLE)) return null;
  block.querySelectorAll("table").forEach(unmerge);
  const rest = cut(block, () => !overflows(sheet));
  if (!rest.hasChildNodes()) return null;
  delete rest.dataset.slide;
  return rest;
}

// Move the end of an element into a copy of it, until what is left fits. Something always stays.
function cut(element, fits) {
  const rest = element.cloneNode(false);
  const fixed = (node) => node.nodeName === "THEAD" || node.nodeName === "STYLE";
  const isBlank = (node) => node.nodeType === Node.TEXT_NODE && !node.data.trim();
  const parts = () => [...element.childNodes].filter((node) => !fixed(node) && !isBlank(node));
  for (const node of [...element.childNodes]) if (node.nodeType === Node.TEXT_NODE) breakUp(node);
  while (!fits() && parts().length) {
    const last = parts().at(-1);
    while (last.nextSibling) rest.prepend(element.lastChild);
    if (parts().length > 1) {
      rest.prepend(last);
    } else if (last.nodeType === Node.TEXT_NODE && last.length > 1) {
      rest.prepend(last.splitText(last.length / 2));
    } else {
      if (last.hasChildNodes() && !last.matches(WHOLE)) {
        const end = cut(last, fits);
        if (end.hasChildNodes()) rest.prepend(end);
      }
      break;
    }
  }
  if (![...rest.childNodes].some((node) => !isBlank(node))) return element.cloneNode(false);
  if (element.tHead) rest.prepend(element.tHead.cloneNode(true));
  if (element.matches("ol")) rest.start = element.start + element.children.length;
  return rest;
}

// Make each word, or each line of preformatted text, a node of its own.
function breakUp(text) {
  const lines = text.parentElement.closest("pre") && text.data.includes("\n");
  text.replaceWith(...text.data.split(lines ? /(?<=\n)/ : /(?<=\s)/));
}

// A table that is too wide keeps its first columns. The others follow, with the same row names.
function splitColumns(block, sheet) {
  const table = block.matches("table") ? block : block.querySelector("table");
  const tooWide = () => table.getBoundingClientRect().right > sheet.getBoundingClientRect().right;
  if (!table || block.matches(".notes") || !tooWide()) return [];
  const rest = block.cloneNode(true);
  const copy = rest.matches("table") ? rest : rest.querySelector("table");
  for (const each of [table, copy]) unmerge(each);
  const columns = () => table.rows[0].cells.length;
  const all = columns();
  const names = Math.max(1, table.querySelectorAll("tbody tr:first-child th").length);
  while (tooWide() && columns() > names + 1) for (const row of table.rows) row.deleteCell(-1);
  if (tooWide()) table.classList.add("wrapped");
  if (columns() === all) return [];
  for (const row of copy.rows) [...row.cells].slice(names, columns()).forEach((cell) => cell.remove());
  return [rest];
}

// Repeat each merged cell in every place that it covers, so that rows and columns can be parted.
function unmerge(table) {
  const rows = [...table.rows];
  rows.forEach((row, down) => {
    for (let across = 0; across < row.cells.length; across++) {
      const cell = row.cells[across];
      const { colSpan, rowSpan } = cell;
      Object.assign(cell, { colSpan: 1, rowSpan: 1 });
      if (colSpan > 1) cell.after(Object.assign(cell.cloneNode(true), { colSpan: colSpan - 1, rowSpan }));
      for (const below of rows.slice(down + 1, down + rowSpan))
        below.insertBefore(cell.cloneNode(true), below.cells[across] ?? null);
    }
  });
}
