// Where a board's hexes lie in the drawing. Drawing and clicking both go through this, so they cannot disagree.

export const RADIUS = 42;
const ACROSS = RADIUS * Math.sqrt(3); // from a side to the one opposite

export const apart = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
export const round = (number) => Math.round(number * 10) / 10;

export class Grid {
  constructor(board) {
    this.board = board;
    const [gaps, hexes] = [new Set(board.gaps), board.hexes.values()];
    /** Down each column of the rectangle around the map: a hex, or null where there is none. */
    this.cells = Array.from({ length: board.columns * board.rows }, (_, at) =>
      gaps.has(at) ? null : hexes.next().value,
    );
    this.places = new Map(this.cells.map((hex, place) => [hex, place]).filter(([hex]) => hex));
    this.corners = [0, 1, 2, 3, 4, 5].map((corner) => {
      const angle = ((corner * 60 + (board.byRows ? 30 : 0)) * Math.PI) / 180;
      return [RADIUS * Math.cos(angle), RADIUS * Math.sin(angle)];
    });
    const [lines, along] = this.#swap([board.columns, board.rows]);
    [this.width, this.height] = this.#swap([(1.5 * lines + 0.5) * RADIUS, (along + 0.5) * ACROSS]);
    if (gaps.size) this.used = this.#boxAround(board.hexes);
  }

  #boxAround(hexes) {
    const centres = hexes.map((hex) => this.centre(hex));
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const [low, high] = [Math.min, Math.max].map((pick) =>
        centres.reduce((at, it) => pick(at, it[axis]), centres[0][axis]),
      );
      return [low - RADIUS, high - low + 2 * RADIUS];
    });
    return { left, top, width, height };
  }

  /** A map staggered by rows is one staggered by columns, mirrored in the diagonal. */
  #swap([first, second]) {
    return this.board.byRows ? [second, first] : [first, second];
  }

  /** Columns and rows count from 0 here. */
  #centreAt(column, row) {
    const [line, along] = this.#swap([column, row]);
    const isShifted = (line % 2 === 1) === this.board.shiftsEven;
    return this.#swap([(1 + 1.5 * line) * RADIUS, (along + (isShifted ? 1 : 0.5)) * ACROSS]);
  }

  centre(hex) {
    const place = this.places.get(hex);
    return this.#centreAt(Math.floor(place / this.board.rows), place % this.board.rows);
  }

  /** The centres of the top left and bottom right places, whether or not they hold hexes. */
  get ends() {
    return [this.#centreAt(0, 0), this.#centreAt(this.board.columns - 1, this.board.rows - 1)];
  }

  /** The hexes that may show in a box, and a few more. */
  *within({ left, top, right, bottom }) {
    const [across, down] = this.#swap([1.5 * RADIUS, ACROSS]);
    const { columns, rows } = this.board;
    for (
      let column = Math.max(0, Math.floor(left / across) - 1);
      column <= Math.min(columns - 1, right / across);
      column++
    ) {
      for (let row = Math.max(0, Math.floor(top / down) - 1); row <= Math.min(rows - 1, bottom / down); row++) {
        const hex = this.cells[column * rows + row];
        if (hex) yield hex;
      }
    }
  }

  /** The hexes around a point, the nearest first, each with its distance. */
  #nearest([x, y]) {
    const box = { left: x - RADIUS, top: y - RADIUS, right: x + RADIUS, bottom: y + RADIUS };
    const measured = [...this.within(box)].map((hex) => [hex, apart(this.centre(hex), [x, y])]);
    return measured.sort((one, other) => one[1] - other[1]);
  }

  hexAt(point) {
    const [hex, distance] = this.#nearest(point)[0] ?? [];
    return distance <= RADIUS ? hex : null;
  }

  hexsideAt(point) {
    const pair = this.#nearest(point)
      .slice(0, 2)
      .map(([hex]) => hex);
    return pair.length === 2 && this.neighbours(pair[0]).includes(pair[1]) ? this.sideBetween(...pair) : null;
  }

  sideBetween(...pair) {
    return pair.sort((one, other) => this.places.get(one) - this.places.get(other)).join("-");
  }

  neighbours(hex) {
    const [x, y] = this.centre(hex);
    const near = this.within({ left: x - ACROSS, top: y - ACROSS, right: x + ACROSS, bottom: y + ACROSS });
    return [...near].filter((other) => Math.abs(apart(this.centre(other), [x, y]) - ACROSS) < 1);
  }

  /** Path data. */
  outline(hex, size = 1) {
    const [x, y] = this.centre(hex);
    const corner = ([across, down]) => `${round(x + across * size)} ${round(y + down * size)}`;
    return `M${this.corners.map(corner).join("L")}z`;
  }

  /** Path data for a hexside, or for the line that crosses it from centre to centre; `part` shortens either. */
  hexside(name, crossing = false, part = 1) {
    const [[x, y], [otherX, otherY]] = name.split("-").map((hex) => this.centre(hex));
    const [across, down] = [((otherX - x) / 2) * part, ((otherY - y) / 2) * part];
    const [reachX, reachY] = crossing ? [across, down] : [-down / Math.sqrt(3), across / Math.sqrt(3)];
    const [fromX, fromY] = [(x + otherX) / 2 - reachX, (y + otherY) / 2 - reachY];
    return `M${round(fromX)} ${round(fromY)}l${round(2 * reachX)} ${round(2 * reachY)}`;
  }
}
