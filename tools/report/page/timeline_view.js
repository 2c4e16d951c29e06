// The moves that a reader can make on the timeline, by whichever device: zoom, pan, open a core, and pick.
const FEWEST_CYCLES = 20;

const targetOf = span => ({core: span.lane.core, lane: span.lane, span});

class View {
    // `onChange` is told whether the pick has changed too.
    constructor(picture, onChange) {
        set(this, {picture, onChange, timeline: picture.timeline});
    }

    get length() { return this.picture.to - this.picture.from; }

    show(from, length = this.length) {
        this.picture.from = clamp(from, 0, this.timeline.total - length);
        this.picture.to = this.picture.from + length;
        this.onChange(false);
    }

    fit() { this.show(0, this.timeline.total); }
    pan(share) { this.show(this.picture.from + share * this.length); }

    // The cycle that moves keep to: that of the pick if it is in sight, or else the middle.
    get anchor() {
        const {picked: {span, arrow, cycle}, from, to} = this.picture;
        const at = cycle ?? (span ?? arrow?.set)?.start;
        return at >= from && at <= to ? at : (from + to) / 2;
    }

    zoom(factor, around = this.anchor) {
        const next = Math.min(this.timeline.total, Math.max(FEWEST_CYCLES, this.length / factor));
        this.show(around - (around - this.picture.from) * next / this.length, next);
    }

    pick(target) {
        this.picture.picked = target;
        this.picture.layOut();
        this.onChange(true);
    }

    // Picks a span wherever it is, and brings it into sight.
    reach(span) {
        const {picture} = this, {core} = span.lane;
        core.open = true;
        if (!picture.fewCores.includes(core)) {
            picture.fewCores = this.timeline.cores.filter(each => each === core || picture.fewCores.includes(each));
        }
        if (!picture.sees(span.start, span.length)) this.show(span.start - this.length / 2);
        this.pick(targetOf(span));
    }

    // The same, but near enough to tell it from its neighbours.
    approach(span) {
        const length = Math.min(this.length, Math.max(100 * span.length, 50 * FEWEST_CYCLES));
        if (length < this.length) this.show(span.start - length / 2, length);
        this.reach(span);
    }

    setOpen(core, open) {
        core.open = open;
        this.pick({core, cycle: this.picture.picked.cycle});
    }

    // To the row above or below, and there to the span that is nearest in time.
    stepRow(by) {
        const {rows, picked} = this.picture, cycle = this.anchor;
        const at = rows.indexOf(this.picture.rowOf(picked.arrow ? targetOf(picked.arrow.wait) : picked));
        if (!rows.length) return;
        const {core, lane} = rows[at < 0 ? 0 : clamp(at + by, 0, rows.length - 1)];
        const distance = span => Math.max(span.start - cycle, cycle - endOf(span), 0);
        const span = lane?.spans.filter(each => this.picture.sees(each.start, each.length))
            .reduce((best, each) => !best || distance(each) <= distance(best) ? each : best, undefined);
        this.pick({core, lane, span, cycle});
    }

    // To the span before or after, or by an infinite step to the first or last. A core closes or opens, as in a tree.
    stepSpan(by) {
        const {core, lane, span, arrow} = this.picture.picked;
        if (arrow) return this.reach(by < 0 ? arrow.set : arrow.wait);
        if (!core) return this.stepRow(0);
        if (!lane) return this.setOpen(core, by > 0);
        const {spans} = lane, at = span ? spans.indexOf(span) :
            spans.findLastIndex(each => each.start < this.anchor) + (by < 0 ? 1 : 0);
        if (spans.length) this.reach(spans[clamp(at + by, 0, spans.length - 1)]);
    }

    // From a wait to its set and back, or to the next site of the same finding.
    follow() {
        const {span, arrow = span?.arrows[0]} = this.picture.picked, sites = span?.marks[0]?.spans;
        if (arrow) this.reach(span === arrow.set ? arrow.wait : arrow.set);
        else if (sites) this.reach(sites[(sites.indexOf(span) + 1) % sites.length]);
    }

    save() {
        const {from, to, shows, fewCores, picked: {core, lane, span, arrow}} = this.picture;
        const {cores, arrows} = this.timeline;
        return {
            from, to, shows, open: cores.map(each => each.open), few: fewCores.map(each => cores.indexOf(each)),
            picked: [cores.indexOf(core), lane?.index, lane?.spans.indexOf(span), arrows.indexOf(arrow)],
        };
    }

    restore({from, to, shows, open, few, picked: [core, lane, span, arrow]}) {
        const {cores, lanes, arrows} = this.timeline;
        cores.forEach((each, at) => each.open = open[at]);
        set(this.picture, {from, to, shows: {...shows}, fewCores: few.map(at => cores[at])});
        this.pick({core: cores[core], lane: lanes[lane], span: lanes[lane]?.spans[span], arrow: arrows[arrow]});
    }
}
