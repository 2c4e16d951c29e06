// Where a value came from: the instructions that made it, from the last store back to the inputs.

function stepOf(step) {
    const facts = [step.count > 1 && `${whole(step.count)} times`, step.function && `in ${step.function}`,
        [step.core, step.pipe].filter(Boolean).join(' '), step.cycle != null && `cycle ${whole(step.cycle)}`];
    return el(step.alert ? 'li.alert' : 'li',
        el('div', el('b', el('code', step.instruction)), ' ', el('span.dim', listed(...facts))),
        step.alert && el('p', el('b.bad', step.alert)),
        step.details.map(line => el('p', el('code', line))),
        quoteWithCallers(step));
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

const tracesSection = () => section('traces', report.traces.length > 1 ? 'Where the values came from' :
    'Where the value came from', shortened(report.traces, 3, traces => traces.map(traceOf)));
