// Lays out the timeline's rows, and paints them on a canvas.
const GUTTER = 132, RULER = 22, CORE_HEIGHT = 19, LANE_HEIGHT = 20, INSET = 3;
const FIRST_CORES = 6, MOST_ARROWS = 500;

function unpacked(flat, keys) {
    return Array.from({length: flat.length / keys.length}, (_, item) =>
        Object.fromEntries(keys.map((key, at) => [key, flat[item * keys.length + at]])));
}

class Picture {
    constructor(canvas, launch) {
        const {lanes, arrows, critical, slice_cycles} = launch.timeline;
        this.canvas = canvas;
        this.pen = canvas.getContext('2d');
        this.launch = launch;
        this.slice = slice_cycles;
        this.lanes = lanes.map(lane =>
            ({...lane, spans: unpacked(lane.spans, ['start', 'length', 'instruction', 'waits'])}));
        this.cores = [...groups(this.lanes, lane => lane.core)].map(([name, own]) =>
            ({name, lanes: own, open: name.startsWith('core0.')}));
        this.critical = unpacked(critical, ['lane', 'start', 'length']);
        const onPath = new Set(this.critical.map(span => lanes[span.lane].core));
        this.fewCores = this.cores.filter((core, at) => at < FIRST_CORES || onPath.has(core.name));
        const waitEnds = this.lanes.map(lane =>
            new Set(lane.spans.filter(span => span.waits).map(span => span.start + span.length)));
        this.arrows = unpacked(arrows, ['fromLane', 'from', 'toLane', 'to'])
            .map(arrow => ({...arrow, held: waitEnds[arrow.toLane].has(arrow.to)}));
        this.total = Math.max(1, launch.cycles);
        this.from = 0;
        this.to = this.total;
        this.shows = {flags: true, critical: true, allCores: false};
        this.picked = null;
        this.rows = [];
    }

    get scale() { return (this.width - GUTTER) / (this.to - this.from); }
    x(cycle) { return GUTTER + (cycle - this.from) * this.scale; }
    cycleAt(x) { return this.from + (x - GUTTER) / this.scale; }
    sees(start, length) { return start <= this.to && start + length >= this.from; }

    // Gives each lane that is shown a `top` and a `height`; those of a closed core are stripes in its row.
    layOut() {
        this.rows = [];
        this.height = RULER;
        const add = (core, lane, height) => {
            this.rows.push({core, lane, top: this.height, height});
            this.height += height;
        };
        for (const lane of this.lanes) lane.top = null;
        for (const core of this.shows.allCores ? this.cores : this.fewCores) {
            const stripe = Math.floor((CORE_HEIGHT - 4) / core.lanes.length), top = this.height + 3;
            add(core, null, CORE_HEIGHT);
            core.lanes.forEach((lane, at) => {
                lane.open = core.open;
                if (!core.open) return set(lane, {top: top + at * stripe, height: stripe});
                set(lane, {top: this.height + INSET, height: LANE_HEIGHT - 2 * INSET});
                add(core, lane, LANE_HEIGHT);
            });
        }
    }

    // Returns whether there were too many arrows to draw.
    paint() {
        const {canvas, pen} = this, style = getComputedStyle(canvas);
        this.colour = name => style.getPropertyValue(`--${name}`);
        this.width = Math.max(canvas.clientWidth, GUTTER + 1);
        this.layOut();
        const density = Math.min(devicePixelRatio, 16000 / this.height);  // browsers limit a canvas's height
        canvas.style.height = `${this.height}px`;
        set(canvas, {width: this.width * density, height: this.height * density});
        pen.scale(density, density);
        set(pen, {font: '11px Inter, system-ui, sans-serif', textBaseline: 'middle'});
        this.paintRows();
        pen.beginPath();
        pen.rect(GUTTER, 0, this.width, this.height);
        pen.clip();
        this.paintRuler();
        for (const lane of this.lanes.filter(each => each.top !== null)) {
            this.paintOccupancy(lane);
            this.paintSpans(lane);
        }
        pen.globalAlpha = 1;
        if (this.shows.critical) this.paintCritical();
        if (this.picked?.lane.open) {
            const {lane, span} = this.picked;
            set(pen, {strokeStyle: this.colour('text'), lineWidth: 2});
            pen.strokeRect(this.x(span.start), lane.top, span.length * this.scale, lane.height);
        }
        return this.shows.flags && !this.paintArrows();
    }

    paintRows() {
        const {pen} = this;
        for (const {core, lane, top, height} of this.rows) {
            if (!lane) {
                pen.fillStyle = this.colour(core.open ? 'panel' : 'rule');
                pen.fillRect(0, top, this.width, core.open ? height : 1);
            }
            pen.fillStyle = this.colour(lane || !core.open ? 'dim' : 'text');
            pen.fillText(lane ? lane.pipe : core.name, lane ? 26 : 16, top + height / 2 + 1);
            if (!lane) pen.fillText(core.open ? '▾' : '▸', 4, top + height / 2 + 1);
        }
    }

    paintRuler() {
        const {pen} = this, least = Math.max(1, 90 / this.scale), power = 10 ** Math.floor(Math.log10(least));
        const step = power * [1, 2, 5, 10].find(factor => factor * power >= least);
        for (let cycle = Math.ceil(this.from / step) * step; cycle <= this.to; cycle += step) {
            const x = Math.round(this.x(cycle)), label = whole(cycle);
            pen.fillStyle = this.colour('rule');
            pen.fillRect(x, 4, 1, this.height);
            pen.fillStyle = this.colour('dim');
            if (x + 4 + pen.measureText(label).width < this.width) pen.fillText(label, x + 4, 11);
        }
    }

    // Where the spans were cut, a column's height is the share of its time in which the pipe was busy.
    paintOccupancy(lane) {
        if (lane.spans_end === null) return;
        const {pen} = this;
        pen.fillStyle = this.colour(hueOf(lane.pipe));
        lane.occupancy.forEach((busy, at) => {
            const start = Math.max(at * this.slice, lane.spans_end), end = Math.min((at + 1) * this.slice, this.total);
            if (!busy || start >= end || !this.sees(start, end - start)) return;
            const share = this.busyShare(lane, at), height = lane.open ? Math.max(1, share * lane.height) : lane.height;
            const left = Math.round(this.x(start));
            pen.globalAlpha = lane.open ? 0.55 : share;
            pen.fillRect(left, lane.top + lane.height - height, Math.round(this.x(end)) - left, height);
        });
    }

    busyShare(lane, slice) {
        return clamp(lane.occupancy[slice] / Math.min(this.slice, this.total - slice * this.slice), 0, 1);
    }

    paintSpans(lane) {
        const {pen} = this, hue = this.colour(hueOf(lane.pipe)), page = this.colour('page');
        const work = [];
        set(pen, {fillStyle: hue, globalAlpha: 0.16});
        for (const span of lane.spans) {
            if (!this.sees(span.start, span.length)) continue;
            const left = Math.max(GUTTER - 2, this.x(span.start));
            const width = Math.min(this.width, this.x(span.start + span.length)) - left;
            if (!span.waits) work.push({span, left, width});
            else if (lane.open) pen.fillRect(left, lane.top + 4, width, lane.height - 8);
        }
        pen.globalAlpha = 1;
        for (const {left, width} of work) pen.fillRect(left, lane.top, Math.max(width, 0.4), lane.height);
        if (!lane.open) return;

        // Work on a pipe may overlap, so each has the room until the next one starts.
        pen.fillStyle = page;
        work.filter(({span}) => span.length > 0).forEach(({span, left, width}, at, all) => {
            const room = Math.min(width, (all[at + 1]?.left ?? Infinity) - left);
            if (room > 3) pen.fillRect(left - 0.5, lane.top, 1, lane.height);
            if (room < 30) return;
            const {name = '', function: caller} = this.launch.profile.instructions[span.instruction] ?? {};
            const label = (name === 'VF' ? [caller, name] : [name, name.split('_')[0]])
                .find(text => pen.measureText(text).width + 8 < room);
            if (label) pen.fillText(label, left + 4, lane.top + lane.height / 2 + 1);
        });
    }

    paintCritical() {
        this.pen.fillStyle = this.colour('bad');
        for (const {lane: index, start, length} of this.critical) {
            const lane = this.lanes[index];
            if (lane.top === null || !this.sees(start, length)) continue;
            const top = lane.top + (lane.open ? lane.height + 1 : 0);
            this.pen.fillRect(this.x(start), top, Math.max(0.5, length * this.scale), lane.open ? 2 : lane.height);
        }
    }

    // A flag that was set in good time matters less than one that a pipe waited for, and is the first to be left out.
    paintArrows() {
        const {pen, lanes} = this, isOpen = index => lanes[index].top !== null && lanes[index].open;
        const all = this.arrows.filter(arrow =>
            isOpen(arrow.fromLane) && isOpen(arrow.toLane) && this.sees(arrow.from, arrow.to - arrow.from));
        const shown = all.length <= MOST_ARROWS / 5 ? all : all.filter(arrow => arrow.held);
        if (shown.length > MOST_ARROWS) return false;
        set(pen, {strokeStyle: this.colour('text'), fillStyle: this.colour('text'), lineWidth: 1});
        for (const arrow of shown) {
            const from = lanes[arrow.fromLane], to = lanes[arrow.toLane], down = to.top > from.top;
            const x0 = this.x(arrow.from), y0 = from.top + (down ? from.height : 0);
            const x1 = this.x(arrow.to), y1 = to.top + (down ? 0 : to.height);
            const angle = Math.atan2(y1 - y0, x1 - x0);
            pen.globalAlpha = !arrow.held ? 0.16 : shown.length > MOST_ARROWS / 5 ? 0.3 : 0.65;
            pen.beginPath();
            pen.moveTo(x0, y0);
            pen.lineTo(x1, y1);
            pen.stroke();
            pen.beginPath();
            pen.moveTo(x1, y1);
            for (const side of [angle - 0.45, angle + 0.45]) {
                pen.lineTo(x1 - 5 * Math.cos(side), y1 - 5 * Math.sin(side));
            }
            pen.fill();
        }
        return shown.length === all.length;
    }

    // The row at a point, and the span there. Work wins over a wait, and a thin span may be missed by two pixels.
    find(x, y) {
        const row = this.rows.find(({top, height}) => y >= top && y < top + height);
        if (!row?.lane || x < GUTTER) return {...row};
        const cycle = this.cycleAt(x);
        const near = (slack, waits) => row.lane.spans.findLast(span =>
            span.waits === waits && span.start - slack <= cycle && cycle <= span.start + span.length + slack);
        return {...row, cycle, span: near(0, 0) ?? near(2 / this.scale, 0) ?? near(0, 1)};
    }
}
