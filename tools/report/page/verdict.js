// What a reader wants first: whether the run was right, how long it took, and why.

// Whether there is more to mend than speed.
const hasErrors = report.totals.errors > 0 || (report.warnings_as_errors && report.totals.warnings > 0);
const isTooSlow = report.case?.max_cycles != null && report.totals.cycles > report.case.max_cycles;
const isWrong = hasErrors || report.totals.mismatches + report.totals.incomplete > 0 || Boolean(report.signal) ||
    (report.exit_status !== 0 && !isTooSlow);

// A tone, a headline and its grounds. They are about the whole run.
function correctness() {
    const {errors, warnings, suppressed, incomplete, compared, mismatches, allowed, launches} = report.totals;
    const found = [errors && counted(errors, 'error'), warnings && counted(warnings, 'warning'),
        suppressed && counted(suppressed, 'suppressed finding')].filter(Boolean).join(', ') ||
        (report.cut_short ? 'no verdict, since the run was cut short' :
            isWrong ? 'none found the cause' : 'no findings');
    const grounds = [report.checks.length ? `${counted(report.checks.length, 'check')} ran: ${found}.` :
        `Checks were off${errors + warnings + suppressed ? `: ${found}` : ''}.`];
    if (report.warnings_as_errors && warnings) grounds.push('Warnings count as errors.');
    if (report.caveat) grounds.push(report.caveat);
    const differ = `${whole(mismatches || allowed)} of ${counted(compared, 'element')} differ`;
    if (mismatches) grounds.unshift(`${differ} from the expected.`);
    else if (allowed) grounds.push(`${differ}, as the case allows.`);
    else if (compared) grounds.push(`${counted(compared, 'element')} compared, and all match.`);
    else grounds.push('davsim compared no output.');
    if (incomplete) grounds.push(`${counted(incomplete, 'launch', 'launches')} did not complete.`);
    if (isTooSlow) grounds.push(`The case allows ${counted(report.case.max_cycles, 'cycle')}.`);
    if (report.signal) grounds.push(`Signal ${report.signal} killed the program.`);
    else if (!errors && !report.case) grounds.push(`Exit status ${report.exit_status}.`);

    const verdict = (colour, headline) => [colour, headline, grounds.join(' ')];
    if (report.findings.some(({kind}) => kind === 'out-of-memory')) return verdict('bad', 'Out of memory');
    if (hasErrors || mismatches || incomplete) return verdict('bad', 'Not correct');
    if (report.signal) return verdict('bad', 'Killed');
    if (isTooSlow) return verdict('bad', 'Too slow');
    if (report.exit_status !== 0) return verdict('bad', 'Failed');
    if (!launches) return verdict('warn', 'Nothing launched');
    if (['mmad', 'values'].includes(report.skipped)) return verdict('warn', 'Timing only');
    const tone = warnings ? 'warn' : 'good';
    if (compared) return verdict(tone, 'Correct');
    return report.checks.length ? verdict(tone, 'No errors found') : verdict('warn', 'Not checked');
}

const RESOURCES = new Map(Object.entries({
    S: 'scalar code', V: 'vector work', M: 'matrix work', MTE2: 'copies from GM', MTE1: 'copies into L0',
    MTE3: 'copies out of UB', FIX: 'copies out of L0C', launch: 'the start of blocks',
}));

const STARTS = new Map(Object.entries({
    cold: 'L2 was cold.', warm: 'L2 was warm.', kept: 'L2 was as earlier launches left it.',
    first: 'It was the first launch, which takes longer.',
}));

function verdictSection(brief, launch) {
    const fact = (label, tone, headline, text) =>
        el('div', el('div.dim', label), el(tone ? `strong.${tone}` : 'strong', headline), text);
    const facts = el('div.facts', fact('Run', ...correctness()));
    const box = section('verdict', null, facts);
    if (!brief) return box;

    facts.append(fact(brief.completed ? 'Launch' : 'Launch, until it was stopped', '', counted(brief.cycles, 'cycle'),
        `${brief.time_us.toFixed(3)} µs, ${counted(brief.blocks, 'block')}` +
        (launch ? ` on ${counted(launch.timeline ? groups(launch.timeline.lanes, lane => lane.core).size :
            launch.cores.length, 'core')}` : '') + `. ${STARTS.get(brief.start)}`));
    if (brief.doubts.length && !isWrong && report.skipped !== 'timing') {
        box.append(el('p.dim.doubts', 'This estimate is among davsim\'s least sure. ' +
            brief.doubts.map(doubt => doubt.message).join(' ')));
    }
    if (!launch) {
        box.append(el('p.dim', brief.completed ? 'This page has detail only for the first launches that differ.' :
            'This launch has no timeline. The findings say what stopped it.'));
        return box;
    }
    if (report.launches[launch.index] !== brief) {
        box.append(el('p.dim', `Shown is launch ${launch.index + 1}, which has the same kernel, blocks and cycles.`));
    }
    if (!brief.completed) return box;

    const {bound} = launch.profile;
    const meaning = RESOURCES.get(bound.resource);
    facts.append(fact('Bound by', '', meaning && bound.resource !== 'launch' ? `${bound.resource}, ${meaning}` :
        meaning ?? bound.resource, `${percent(bound.share)} of the critical path`));
    return box;
}
