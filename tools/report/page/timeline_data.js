// A launch's timeline, unpacked into objects that know one another: cores, their lanes, spans, arrows and marks.

function unpacked(flat, keys) {
    return Array.from({length: flat.length / keys.length}, (_, item) =>
        Object.fromEntries(keys.map((key, at) => [key, flat[item * keys.length + at]])));
}

const endOf = span => span.start + span.length;

// A span has the `arrows` that start or end at it, and the `marks` of the findings that name it. A wait that never
// ended `isStuck`, and a set that no wait took `isUntaken`.
class Lane {
    #byEnd;

    constructor(packed, index) {
        set(this, packed, {index, spans: []});
        for (const span of unpacked(packed.spans, ['start', 'length', 'instruction', 'waits'])) this.#add(span);
        this.#byEnd = groups(this.spans, endOf);
        this.stuck = this.spans.findLast(span => span.waits && span.instruction === packed.waits_at);
        if (this.stuck) this.stuck.isStuck = true;
        this.untaken = unpacked(packed.untaken_sets ?? [], ['cycle', 'instruction'])
            .map(({cycle, instruction}) => set(this.endingAt(cycle, instruction, 0), {isUntaken: true}));
    }

    #add(span) {
        this.spans.push(set(span, {lane: this, arrows: [], marks: []}));
        return span;
    }

    // A wait that held nothing up has no span yet, and nor has a set on a core that was cut short.
    endingAt(cycle, instruction, waits) {
        return this.#byEnd.get(cycle)?.find(span => span.instruction === instruction && !span.isStuck &&
                !(waits && span.arrows.length)) ?? this.#add({start: cycle, length: 0, instruction, waits});
    }

    // The span that a finding's site covers. A fault has none, and gets one that only says where it happened.
    under(site) {
        const {start, length} = site;
        return this.#byEnd.get(start + length)?.find(span => span.start === start && (length > 0 || span.isStuck)) ??
            this.#add({start, length, waits: 0, place: site});
    }

    // Whether single instructions were left out at a cycle.
    isCutAt(cycle) { return this.spans_end !== null && cycle >= this.spans_end && cycle < this.cutEnd; }
    get cutEnd() { return this.spans_resume ?? Infinity; }
}

class Timeline {
    constructor(launch) {
        const {lanes, arrows, critical, marks, slice_cycles} = launch.timeline;
        this.completed = launch.completed;
        this.instructions = launch.profile.instructions;
        this.total = Math.max(1, launch.cycles);
        this.slice = slice_cycles;
        this.lanes = lanes.map((packed, index) => new Lane(packed, index));
        this.cores = [...groups(this.lanes, lane => lane.core)].map(([name, own]) => ({name, lanes: own}));
        for (const core of this.cores) core.lanes.forEach(lane => lane.core = core);
        this.critical = unpacked(critical, ['lane', 'start', 'length'])
            .map(part => set(part, {lane: this.lanes[part.lane]}));
        this.arrows = unpacked(arrows, ['fromLane', 'from', 'toLane', 'to', 'setter', 'waiter']).map(packed => {
            const arrow = {set: this.lanes[packed.fromLane].endingAt(packed.from, packed.setter, 0),
                wait: this.lanes[packed.toLane].endingAt(packed.to, packed.waiter, 1)};
            arrow.set.arrows.push(arrow);
            arrow.wait.arrows.push(arrow);
            return arrow;
        });
        this.marks = marks.filter(({sites}) => sites.length).map(packed => {
            const mark = {...packed, spans: packed.sites.map(site => this.lanes[site.lane].under(site))};
            for (const span of mark.spans) span.marks.push(mark);
            return mark;
        });
        for (const lane of this.lanes) lane.spans.sort((a, b) => a.start - b.start || a.length - b.length);
    }

    // Those of the first finding, and then those of the critical path by their part of it.
    get notableCores() {
        const part = core => sum(core.lanes, lane => lane.critical_cycles);
        return [...new Set([...this.marks[0]?.spans.map(span => span.lane.core) ?? [],
            ...this.cores.filter(part).sort((a, b) => part(b) - part(a))])];
    }

    busyShare(lane, slice) {
        return clamp(lane.occupancy[slice] / Math.min(this.slice, this.total - slice * this.slice), 0, 1);
    }
}
