// What the timeline says about a target, in its tooltip and in the panel below it.

function whenOf({start, length, waits, isStuck, isUntaken}) {
    if (isStuck) return `has waited since cycle ${whole(start)}, and never went on`;
    if (length) return `${waits ? 'waits ' : ''}${counted(length, 'cycle')} from ${whole(start)}`;
    return `at cycle ${whole(start)}${waits ? ', without waiting' : isUntaken ? ', and no wait took it' : ''}`;
}

function describeSpan(timeline, span) {
    const {lane, waits, place, marks} = span, instruction = timeline.instructions[span.instruction];
    const facts = listed(`${lane.core.name} ${lane.pipe}`, whenOf(span),
        instruction?.bytes && !waits && `${size(instruction.bytes / instruction.count)} on average`,
        instruction?.detail);
    const name = instruction ? [instruction.name, instruction.vector_function].filter(Boolean).join(' ') :
        place ? marks[0].kind : 'An instruction that this page has no room for';
    return el('div', el('b', name), ' ', el('span.dim', facts),
        (instruction ?? place) && quoteWithCallers(instruction ?? place),
        marks.slice(0, 1).map(mark => el(mark.severity === 'error' ? 'p.bad' : 'p.warn',
            !place && `${mark.kind}: `, mark.message.split('\n')[0])));
}

// A set and its wait are always shown together. With `pick`, the label of one that is not picked is a button.
function describeFlag(timeline, arrow, picked, pick) {
    const end = (label, span) => el(`div.${label.toLowerCase()}`,
        pick && span !== picked ? button(label, 'Pick it', () => pick(span)) : el('span.dim', label),
        describeSpan(timeline, span));
    const ends = [end('Set', arrow.set), end('Wait', arrow.wait)];
    return el('div.ends', picked === arrow.wait ? ends.reverse() : ends);
}

function describeTarget(timeline, {core, lane, span, arrow, cycle}, pick) {
    if (arrow) return describeFlag(timeline, arrow, null, pick);
    if (span?.arrows.length) return describeFlag(timeline, span.arrows[0], span, pick);
    if (span) return describeSpan(timeline, span);
    if (pick && lane) return el('b', `${core.name} ${lane.pipe}`);
    if (pick && core) return el('div', el('b', core.name), ` is ${core.open ? 'open' : 'closed'}`);
    const slice = Math.floor(cycle / timeline.slice);
    if (!lane?.isCutAt(cycle) || slice >= lane.occupancy.length) return null;
    return el('div', `${lane.pipe} is busy for ${percent(timeline.busyShare(lane, slice))} of these ` +
        `${whole(timeline.slice)} cycles. Single instructions were left out here.`);
}

function timelineHelp() {
    const keys = (...names) => names.map(name => [el('kbd', name), ' ']);
    return el('div.dim', 'Click an instruction, an arrow or a core. Drag to pan, and zoom with ', keys('Ctrl'),
        'and the wheel. Once it has the focus: ', keys('←', '→', '↑', '↓'), 'pick, ', keys('Enter'), 'opens, ',
        keys('F'), 'follows a flag, ', keys('W', 'S'), 'zoom, ', keys('A', 'D'), 'pan.');
}
