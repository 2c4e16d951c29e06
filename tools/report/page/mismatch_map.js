// A picture of where a tensor's mismatches lie. A cell stands for a block of elements, and can be picked.

class MismatchMap {
    constructor({elements, map: {shape, width, cell_rows, cell_columns, cells}}) {
        set(this, {elements, shape, width, cellRows: cell_rows, cellColumns: cell_columns});
        this.height = Math.ceil(elements / width);
        this.rows = Math.ceil(this.height / cell_rows);
        this.columns = Math.ceil(width / cell_columns);
        this.isFolded = width !== shape.at(-1) && this.height > 1;
        this.wrong = new Map(cells.map(([count, offset, got, expected]) =>
            [this.cellOf(offset), {count, index: this.indexOf(offset), got, expected}]));
        this.lastCell = this.cellOf(elements - 1);
    }

    // Cells are numbered row by row, and an offset counts elements from the tensor's start.
    cellOf(offset) {
        const row = Math.floor(offset / this.width / this.cellRows);
        return row * this.columns + Math.floor(offset % this.width / this.cellColumns);
    }

    offsetOf(index) { return index.reduce((offset, at, axis) => offset * this.shape[axis] + at, 0); }

    indexOf(offset) {
        return this.shape.map((length, axis) =>
            Math.floor(offset / this.shape.slice(axis + 1).reduce((product, inner) => product * inner, 1)) % length);
    }

    // The indices of a cell's first and last element, and how many it has.
    extentOf(cell) {
        const top = Math.floor(cell / this.columns) * this.cellRows, left = cell % this.columns * this.cellColumns;
        const rows = Math.min(this.cellRows, this.height - top);
        const columns = Math.min(this.cellColumns, this.width - left, this.elements - top * this.width - left);
        const first = top * this.width + left, last = first + (rows - 1) * this.width + columns - 1;
        return {first: this.indexOf(first), last: this.indexOf(last), rows, columns, elements: rows * columns};
    }

    // `onPick` is given a cell that the reader chose.
    draw(onPick) {
        const across = Math.min(28, 512 / this.columns), down = clamp(192 / this.rows, 6, 18);
        const corner = cell => ({x: cell % this.columns * across, y: Math.floor(cell / this.columns) * down});
        const box = (cell, more) => svg('rect', {...corner(cell), width: across, height: down, ...more});
        const paint = cell => {
            const count = this.wrong.get(cell)?.count;
            return count ? {class: 'wrong', 'fill-opacity': 0.5 + 0.5 * count / this.extentOf(cell).elements} : {};
        };
        const cursor = box(0, {class: 'cursor'}), width = this.columns * across, height = this.rows * down;
        const picture = svg('svg', {
            class: 'cells', width, viewBox: `0 0 ${width} ${height}`, tabindex: 0, role: 'application',
            'aria-label': 'Map of mismatches. The arrow keys move, and N and P go to the next and previous wrong cell.',
        }, ...Array.from({length: this.lastCell + 1}, (_, cell) =>
            set(box(cell, paint(cell)), {onclick: () => onPick(cell)})), cursor);

        this.mark = cell => {
            this.marked = cell;
            for (const [name, value] of Object.entries(corner(cell))) cursor.setAttribute(name, value);
        };
        const step = cells => () => {
            const next = this.marked + cells;
            if (next >= 0 && next <= this.lastCell) onPick(next);
        };
        const wrong = [...this.wrong.keys()];
        picture.onkeydown = keyHandler({
            arrowleft: step(-1), arrowright: step(1), arrowup: step(-this.columns), arrowdown: step(this.columns),
            n: () => onPick(wrong.find(cell => cell > this.marked) ?? wrong[0]),
            p: () => onPick(wrong.findLast(cell => cell < this.marked) ?? wrong.at(-1)),
        });
        return el('div.mismatches', this.rowLabels(), picture, this.columnLabels());
    }

    rowLabels() {
        const label = row => this.isFolded ? row * this.width : this.indexOf(row * this.width).slice(0, -1).join(', ');
        return el('div.rows.dim', this.rows > 1 && [0, this.height - 1].map(row => el('span', `${label(row)}`)));
    }

    columnLabels() {
        const ends = this.width > 1 ? [0, this.width - 1] : [];
        return el('div.columns.dim', ends.map(column => el('span', `${this.isFolded ? '+' : ''}${column}`)));
    }
}
