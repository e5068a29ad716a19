// Draws a grid of sok letters as SVG, and plays LURD moves on it.

const maxCells = 40000;
const minSide = 5; // so that a tiny grid does not get huge cells

export const drawable = (rows) => rows !== undefined && rows.length * rows[0].length <= maxCells;

export class Board {
  #width;
  #goals;
  #boxes; // each box's element, by its cell
  #player;
  #playerCell;

  constructor(rows) {
    const [width, height, letters] = [rows[0].length, rows.length, [...rows.join("")]];
    const cellsOf = (wanted) => letters.flatMap((letter, cell) => (wanted.includes(letter) ? [cell] : []));
    const [viewWidth, viewHeight] = [Math.max(width, minSide), Math.max(height, minSide)];
    this.#width = width;
    this.#goals = new Set(cellsOf(".*+"));
    this.element = svg("svg", {
      class: "grid",
      role: "img",
      "aria-label": `A grid of ${width} by ${height} cells`,
      viewBox: `${(width - viewWidth) / 2} ${(height - viewHeight) / 2} ${viewWidth} ${viewHeight}`,
    });

    const trace = (cells, shape) => cells.map((cell) => `M${this.#xy(cell)}${shape}`).join("");
    const tile = "m.03,.03h.94v.94h-.94z";
    this.#add("path", { class: "floor", d: trace(cellsOf(" .$*@+"), tile) });
    this.#add("path", { class: "wall", d: trace(cellsOf("#"), tile) });
    this.#add("path", { class: "goal", d: trace([...this.#goals], "m.32,.5a.18,.18 0 0 0 .36,0a.18,.18 0 0 0-.36,0") });

    this.#boxes = new Map();
    for (const cell of cellsOf("$*")) {
      this.#placeBox(this.#add("rect", { class: "box", x: 0.14, y: 0.14, width: 0.72, height: 0.72, rx: 0.12 }), cell);
    }
    this.#player = this.#add("circle", { class: "player", cx: 0.5, cy: 0.5, r: 0.3 });
    this.#placePlayer(cellsOf("@+")[0]);
  }

  get solved() {
    return [...this.#goals].every((cell) => this.#boxes.has(cell));
  }

  play(move) {
    const step = this.#step(move);
    this.#placePlayer(this.#playerCell + step);
    if (isPush(move)) this.#moveBox(this.#playerCell, this.#playerCell + step);
  }

  undo(move) {
    const step = this.#step(move);
    if (isPush(move)) this.#moveBox(this.#playerCell + step, this.#playerCell);
    this.#placePlayer(this.#playerCell - step);
  }

  #step(move) {
    return { l: -1, u: -this.#width, r: 1, d: this.#width }[move.toLowerCase()];
  }

  #moveBox(from, to) {
    this.#placeBox(this.#boxes.get(from), to);
    this.#boxes.delete(from);
  }

  #placeBox(box, cell) {
    this.#boxes.set(cell, box);
    box.classList.toggle("home", this.#goals.has(cell));
    this.#place(box, cell);
  }

  #placePlayer(cell) {
    this.#playerCell = cell;
    this.#place(this.#player, cell);
  }

  #place(piece, cell) {
    const [x, y] = this.#xy(cell);
    piece.style.translate = `${x}px ${y}px`;
  }

  #xy(cell) {
    return [cell % this.#width, Math.floor(cell / this.#width)];
  }

  #add(name, attributes) {
    return this.element.appendChild(svg(name, attributes));
  }
}

const isPush = (move) => move !== move.toLowerCase();

function svg(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
  return element;
}
