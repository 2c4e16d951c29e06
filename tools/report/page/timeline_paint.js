// Lays out the timeline's rows, and paints them on a canvas.
const GUTTER = 132, RULER = 22, CORE_HEIGHT = 19, LANE_HEIGHT = 20, INSET = 3, MARGIN = 8;
const FIRST_CORES = 6, MOST_OPENED = 6, MOST_ARROWS = 500;
const REACH = 3;  // pixels by which a pointer may miss what is thin
const INK = '#0b0e12';  // which can be read on every pipe's colour, light or dark

function distanceToLine(x, y, [x0, y0, x1, y1]) {
    const along = clamp(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1), 0, 1);
    return Math.hypot(x - x0 - along * (x1 - x0), y - y0 - along * (y1 - y0));
}

// A target is what can be pointed at or picked: a `core`, perhaps with a `lane` and its `span`, or an `arrow`.
class Picture {
    constructor(canvas, timeline) {
        const {cores, notableCores} = timeline;
        set(this, {canvas, timeline, pen: canvas.getContext('2d'), from: 0, to: timeline.total});
        const opened = notableCores.slice(0, MOST_OPENED);
        for (const core of cores) core.open = core.name.startsWith('core0.') || opened.includes(core);
        this.fewCores = cores.filter((core, at) => at < FIRST_CORES || opened.includes(core));
        this.shows = {flags: true, critical: true, allCores: false};
        this.picked = {};
        this.pointed = {};
        this.arrows = [];  // those that are drawn
        this.width = 2 * GUTTER;  // until it is on the page
        this.layOut();
    }

    get scale() { return (this.width - GUTTER - MARGIN) / (this.to - this.from); }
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
        for (const lane of this.timeline.lanes) set(lane, {top: null, sets: []});
        for (const core of this.shows.allCores ? this.timeline.cores : this.fewCores) {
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
        this.width = Math.max(canvas.clientWidth, 2 * GUTTER);
        this.layOut();
        const density = Math.min(devicePixelRatio, 16000 / this.height);  // browsers limit a canvas's height
        set(canvas, {width: this.width * density, height: this.height * density});
        pen.scale(density, density);
        set(pen, {font: '11px Inter, system-ui, sans-serif', textBaseline: 'middle'});
        this.paintRows();
        pen.beginPath();
        pen.rect(GUTTER, 0, this.width, this.height);
        pen.clip();
        this.paintRuler();
        for (const lane of this.timeline.lanes.filter(each => each.top !== null)) {
            this.paintOccupancy(lane);
            this.paintSpans(lane);
            this.paintSets(lane);
        }
        pen.globalAlpha = 1;
        if (this.shows.critical) this.paintCritical();
        const hasAllArrows = this.paintArrows();
        this.paintMarks();
        this.paintTarget(this.pointed, 1);
        this.paintTarget(this.picked, 2);
        return !hasAllArrows;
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
        const row = this.rowOf(this.picked);
        set(pen, {strokeStyle: this.colour('link'), lineWidth: 1.5});
        if (row) pen.strokeRect(1, row.top + 1, GUTTER - 6, row.height - 2);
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
        const {pen, timeline} = this, {slice, total} = timeline;
        pen.fillStyle = this.colour(hueOf(lane.pipe));
        lane.occupancy.forEach((busy, at) => {
            const start = Math.max(at * slice, lane.spans_end);
            const end = Math.min((at + 1) * slice, total, lane.cutEnd);
            if (!busy || start >= end || !this.sees(start, end - start)) return;
            const share = timeline.busyShare(lane, at);
            const height = lane.open ? Math.max(1, share * lane.height) : lane.height;
            const left = Math.round(this.x(start));
            pen.globalAlpha = lane.open ? 0.55 : share;
            pen.fillRect(left, lane.top + lane.height - height, Math.round(this.x(end)) - left, height);
        });
    }

    paintSpans(lane) {
        const {pen} = this, hue = this.colour(hueOf(lane.pipe)), page = this.colour('page');
        const work = [];
        set(pen, {fillStyle: hue, globalAlpha: 0.16});
        for (const span of lane.spans) {
            if (!span.length || span.place || !this.sees(span.start, span.length)) continue;
            const left = Math.max(GUTTER - 2, this.x(span.start));
            const width = Math.min(this.width, this.x(span.start + span.length)) - left;
            if (!span.waits) work.push({span, left, width});
            else if (lane.open) pen.fillRect(left, lane.top + 4, width, lane.height - 8);
        }
        pen.globalAlpha = 1;
        for (const {left, width} of work) pen.fillRect(left, lane.top, Math.max(width, 0.4), lane.height);
        if (!lane.open) return;

        // Work on a pipe may overlap, so each has the room until the next one starts.
        work.forEach(({span, left, width}, at) => {
            const room = Math.min(width, (work[at + 1]?.left ?? Infinity) - left);
            pen.fillStyle = page;
            if (room > 3) pen.fillRect(left - 0.5, lane.top, 1, lane.height);
            if (room < 30) return;
            const {name = '', vector_function: own} = this.timeline.instructions[span.instruction] ?? {};
            const label = (own ? [own, name] : [name, name.split('_')[0]])
                .find(text => pen.measureText(text).width + 8 < room);
            pen.fillStyle = INK;
            if (label) pen.fillText(label, left + 4, lane.top + lane.height / 2 + 1);
        });
    }

    paintCritical() {
        this.pen.fillStyle = this.colour('bad');
        for (const {lane, start, length} of this.timeline.critical) {
            if (lane.top === null || !this.sees(start, length)) continue;
            const top = lane.top + (lane.open ? lane.height + 1 : 0);
            this.pen.fillRect(this.x(start), top, Math.max(0.5, length * this.scale), lane.open ? 2 : lane.height);
        }
    }

    // A set takes no cycles. It is a dot at its lane's foot, if the lane has room for them all.
    paintSets(lane) {
        const sets = lane.spans.filter(span => !span.waits && !span.length && !span.place && this.sees(span.start, 0));
        const fits = this.shows.flags && sets.length * 64 < this.width - GUTTER;
        lane.sets = sets.filter(span => lane.open && (fits || span.isUntaken));
        const {pen} = this, foot = lane.top + lane.height;
        for (const {start, isUntaken} of lane.sets) {
            set(pen, {fillStyle: this.colour(isUntaken ? 'other' : 'text'), globalAlpha: isUntaken ? 1 : 0.7});
            pen.beginPath();
            pen.arc(this.x(start), foot - 2, isUntaken ? 4.5 : 2.2, 0, 2 * Math.PI);
            pen.fill();
        }
    }

    // The left and right of a frame around a span, which is wide enough to see and to hit.
    frameOf({start, length}) {
        const left = Math.max(0, this.x(start)), right = Math.min(2 * this.width, this.x(start + length));
        const spare = Math.max(1, REACH - (right - left) / 2);
        return [left - spare, right + spare];
    }

    paintFrame(span) {
        const {lane} = span, [left, right] = this.frameOf(span);
        if (lane.top === null || !this.sees(span.start, span.length)) return;
        this.pen.strokeRect(left, lane.top - 1, right - left, lane.height + 2);
    }

    // A frame around each wait that never ended and each site of a finding. A dashed line joins the sides of a race.
    paintMarks() {
        const {pen, timeline} = this;
        set(pen, {strokeStyle: this.colour('bad'), globalAlpha: 1, lineWidth: 1});
        for (const {stuck} of timeline.lanes) if (stuck) this.paintFrame(stuck);
        for (const {kind, severity, spans} of timeline.marks.toReversed()) {
            set(pen, {strokeStyle: this.colour(severity === 'error' ? 'bad' : 'warn'), lineWidth: 2});
            spans.forEach(span => this.paintFrame(span));
            if (kind !== 'race' || spans.some(({lane}) => lane.top === null)) continue;
            pen.setLineDash([4, 3]);
            pen.beginPath();
            for (const {lane, start, length} of spans) {
                pen.lineTo(this.x(start + length / 2), lane.top + lane.height / 2);
            }
            pen.stroke();
            pen.setLineDash([]);
        }
    }

    spansOpenLanes({set: from, wait}) { return [from, wait].every(({lane}) => lane.top !== null && lane.open); }

    lineOf({set: {lane: from, start}, wait}) {
        const to = wait.lane, down = to.top > from.top;
        return [this.x(start), from.top + (down ? from.height : 0),
            this.x(endOf(wait)), to.top + (down ? 0 : to.height)];
    }

    paintArrow(arrow, head = 5) {
        const {pen} = this, [x0, y0, x1, y1] = this.lineOf(arrow), angle = Math.atan2(y1 - y0, x1 - x0);
        pen.beginPath();
        pen.moveTo(x0, y0);
        pen.lineTo(x1, y1);
        pen.stroke();
        pen.beginPath();
        pen.moveTo(x1, y1);
        for (const side of [angle - 0.45, angle + 0.45]) {
            pen.lineTo(x1 - head * Math.cos(side), y1 - head * Math.sin(side));
        }
        pen.fill();
    }

    // A flag that was set in good time matters less than one that a pipe waited for, and is the first to be left out.
    // Returns whether none was.
    paintArrows() {
        const {pen} = this, held = arrow => arrow.wait.length > 0;
        const all = !this.shows.flags ? [] : this.timeline.arrows.filter(arrow =>
            this.spansOpenLanes(arrow) && this.sees(arrow.set.start, endOf(arrow.wait) - arrow.set.start));
        this.arrows = all.length <= MOST_ARROWS / 5 ? all : all.filter(held);
        if (this.arrows.length > MOST_ARROWS) this.arrows = [];
        set(pen, {strokeStyle: this.colour('text'), fillStyle: this.colour('text'), lineWidth: 1});
        for (const arrow of this.arrows) {
            pen.globalAlpha = !held(arrow) ? 0.16 : this.arrows.length > MOST_ARROWS / 5 ? 0.3 : 0.65;
            this.paintArrow(arrow);
        }
        return this.arrows.length === all.length;
    }

    paintTarget({span, arrow}, lineWidth) {
        const {pen} = this;
        set(pen, {strokeStyle: this.colour('text'), fillStyle: this.colour('text'), globalAlpha: 1, lineWidth});
        for (const each of arrow ? [arrow.set, arrow.wait] : span ? [span] : []) this.paintFrame(each);
        for (const each of arrow ? [arrow] : span?.arrows ?? []) {
            if (this.spansOpenLanes(each)) this.paintArrow(each, 8);
        }
    }

    rowOf({core, lane}) { return this.rows.find(row => row.core === core && row.lane === (lane ?? null)); }

    // The target at a point, with its `cycle`. What is thin or lies on top wins, since the rest is easy to hit.
    find(x, y) {
        const {core, lane} = this.rows.find(({top, height}) => y >= top && y < top + height) ?? {};
        if (x < GUTTER) return {core, lane};
        const cycle = this.cycleAt(x), reach = REACH / this.scale;
        const nearest = (list, distance) => list.map(item => ({item, far: distance(item)}))
            .filter(({far}) => far <= REACH).sort((a, b) => a.far - b.far)[0]?.item;
        const dot = lane && Math.abs(y - (lane.top + lane.height - 2)) <= REACH &&
            nearest(lane.sets, span => Math.abs(this.x(span.start) - x));
        if (dot) return {core, lane, cycle, span: dot};
        const framed = lane?.spans.find(span => !span.length && (span.isStuck || span.marks.length) &&
            Math.abs(this.x(span.start) - x) <= REACH);
        if (framed) return {core, lane, cycle, span: framed};
        const near = (slack, waits) => lane?.spans.findLast(span => span.waits === waits && span.length > 0 &&
            span.start - slack <= cycle && cycle <= endOf(span) + slack);
        const isOnWork = lane && y > lane.top && y < lane.top + lane.height && near(0, 0);
        const arrow = nearest(this.arrows, each => distanceToLine(x, y, this.lineOf(each)) * (isOnWork ? 2 : 1));
        if (arrow) return {arrow};
        if (!lane && core?.open) return {};  // or a click that misses an arrow would close the core
        return {core, lane, cycle, span: near(0, 0) ?? near(reach, 0) ?? near(0, 1)};
    }
}
