// Where a value came from: the instructions that made it, from the last store back to the inputs.

function stepOf(step) {
    const facts = [step.count > 1 && `${whole(step.count)} times`, [step.core, step.pipe].filter(Boolean).join(' '),
        step.cycle != null && `cycle ${whole(step.cycle)}`];
    return el(step.alert ? 'li.alert' : 'li', el('div.step',
        el('div', el('p', el('b', el('code', step.instruction)), ' ', el('span.dim', listed(...facts))),
            step.details.map(line => el('p', el('code', line))), step.alert && el('p', el('b.bad', step.alert))),
        el('div', quoteWithCallers(step))));
}

function traceOf(trace) {
    // A step with an alert is never among those that are folded away.
    const shown = Math.max(12, trace.steps.findLastIndex(step => step.alert) + 1);
    return el('div.trace',
        el('p', el('b', el('code', `${trace.element} = ${trace.value}`)), ' ', el('span.dim', listed(
            report.totals.launches > 1 && trace.launch != null && `in launch ${trace.launch + 1}`,
            trace.steps.length > 1 && 'from the last store back to the inputs'))),
        trace.notes.map(note => el('p', note)),
        shortened(trace.steps, shown, steps => el('ol', steps.map(stepOf))),
        trace.inputs.length > 0 && [el('p.dim', 'Its inputs'),
            shortened(trace.inputs, 8, inputs => el('div.inputs', inputs.map(input => el('p', el('code', input)))))]);
}

// A link to the trace of an element, if the page has it.
function linkToTrace(label, element) {
    const index = report.traces.findIndex(trace => trace.element === element);
    return index >= 0 && linkWithin(label, {at: 'traces', trace: index + 1});
}

// They are mostly alike, so one is shown at a time.
function tracesSection() {
    const {traces} = report, body = el('div');
    const choice = set(el('select', traces.map(trace => el('option', trace.element))),
        {ariaLabel: 'Element', hidden: traces.length < 2});
    let shown;
    const show = index => {
        if (!traces[index] || index === shown) return;
        choice.selectedIndex = shown = index;
        body.replaceChildren(traceOf(traces[index]));
    };
    choice.onchange = () => show(choice.selectedIndex);
    keepers.set('trace', {save: () => shown, restore: show});
    show(0);
    return set(section('traces', null, el('div.tools', el('h2', 'Where the value came from'), choice), body),
        {onArrival: asked => show(asked.get('trace') - 1)});
}
