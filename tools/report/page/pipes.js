// Where each pipe's time went, and the critical path by line.

const isIdle = cause => ['empty queue', 'launch', 'finished'].includes(cause);
const stallPaint = cause => isIdle(cause) ? 'var(--panel)' : faint(hueOf(cause));
const stallName = cause => HUES.has(cause) ? `waits for ${cause}` : cause;

// A pipe's mean over some cores.
function pipeRow(label, pipes, cycles) {
    const mean = of => sum(pipes, of) / pipes.length;
    const busy = mean(pipe => pipe.busy_cycles), name = pipes[0].name;
    const stalls = [...new Set(pipes.flatMap(pipe => Object.keys(pipe.stalls ?? {})))]
        .map(cause => ({cause, cycles: mean(pipe => pipe.stalls?.[cause] ?? 0)}))
        .sort((a, b) => isIdle(a.cause) - isIdle(b.cause) || b.cycles - a.cycles);
    const top = stalls.toSorted((a, b) => b.cycles - a.cycles).slice(0, 2);
    return [el('span.dim', label), name, whole(busy), percent(busy / cycles),
        bar([busy / cycles, solid(hueOf(name)), `busy: ${whole(busy)} cycles`], ...stalls.map(stall =>
            [stall.cycles / cycles, stallPaint(stall.cause),
                `${stallName(stall.cause)}: ${whole(stall.cycles)} cycles`])),
        el('span.dim', top.map(stall => `${stallName(stall.cause)} ${percent(stall.cycles / cycles)}`).join(', '))];
}

function pipesSection(launch) {
    const body = el('div');
    const show = cores => body.replaceChildren(table(['Core', 'Pipe', '#Busy', '#', '*Time', 'Most of the rest'],
        [...groups(cores, core => core.type)].flatMap(([kind, own]) =>
            [...groups(own.flatMap(core => core.pipes), pipe => pipe.name).values()].map((pipes, at) =>
                pipeRow(at ? '' : kind, pipes, launch.cycles)))));
    const choice = el('select', el('option', `Mean of ${counted(launch.cores.length, 'core')}`),
        launch.cores.map(core => el('option', core.name)));
    choice.ariaLabel = 'Core';
    choice.onchange = () => show(choice.selectedIndex ? [launch.cores[choice.selectedIndex - 1]] : launch.cores);
    show(launch.cores);
    return section('pipes', null, el('div.tools', el('h2', 'Pipes'), launch.cores.length > 1 && choice), body,
        legend([solid('scalar'), 'busy'], [faint('scalar'), 'stalled, in the colour of the pipe that it waits for'],
            [faint('other'), 'waits for another core'], ['var(--panel)', 'nothing to do']));
}

function criticalSection(launch) {
    const parts = launch.profile.critical_path, most = largest(parts, part => part.cycles);
    const functionsOf = ({file, line, pipe}) => [...new Set(launch.profile.instructions.filter(row =>
        row.vector_function && row.critical_cycles && row.file === file && row.line === line && row.pipe === pipe)
        .map(row => row.vector_function))].join(', ');
    return section('critical', 'Critical path',
        el('p.dim', `The chain of work that ends last, by line. Its parts add up to ${whole(launch.cycles)} cycles.`),
        shortened(parts, 8, list => table(['#Cycles', '#', '', 'Pipe', 'Cause', 'Function', '*Line'], list.map(part => [
            whole(part.cycles), percent(part.cycles / launch.cycles),
            bar([part.cycles / most, solid(hueOf(part.pipe))]),
            part.pipe, part.cause, functionsOf(part),
            part.cause === 'launch' ? el('span.dim', 'the start of a block') : quote(part)]))));
}
