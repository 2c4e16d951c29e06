// Beside the timeline of a launch that went wrong: its marks, and where each pipe stood at the end.

// `reach` picks a span and brings it into sight.
function markList({marks}, reach) {
    const label = ({lane, start}) => `${lane.core.name} ${lane.pipe} at ${whole(start)}`;
    const line = mark => el('div.mark', el(mark.severity === 'error' ? 'b.bad' : 'b.warn', mark.kind),
        shortened(mark.spans, 4, spans =>
            el('div.tools', spans.map(span => button(label(span), mark.message, () => reach(span))))));
    // Two instructions may race for several reasons.
    const distinct = [...groups(marks, mark => mark.kind + mark.spans.map(label)).values()].map(([one]) => one);
    return marks.length > 0 && el('div', shortened(distinct, 3, list => list.map(line)));
}

// The cores of the finding come first.
function lastStates(timeline, reach) {
    const named = span => {
        const instruction = timeline.instructions[span.instruction] ?? {name: '?'};
        return el('div', button(instruction.name, 'Pick it on the timeline', () => reach(span)), ' ',
            linkTo(instruction), instruction.detail && el('div.dim', instruction.detail.replaceAll(',', ', ')));
    };
    const row = (lane, at) => {
        const last = lane.spans.findLast(span => !span.waits && !span.place);
        return [el('span.dim', at ? '' : lane.core.name), lane.pipe, last ? named(last) : '',
            lane.stuck ? named(lane.stuck) : '', lane.stuck ? whole(lane.stuck.start) : '',
            lane.untaken.length ? shortened(lane.untaken, 3, sets => sets.map(named)) : ''];
    };
    const cores = [...new Set([...timeline.notableCores, ...timeline.cores])];
    return el('div.states', el('h2', 'Where each pipe stopped'), shortened(cores, 3, list =>
        table(['Core', 'Pipe', 'Its last instruction', 'Still waits at', '#Since', 'Its sets that no wait took'],
            list.flatMap(core => core.lanes.map(row)))));
}
