// Puts the sections together for the chosen launch.

const SECTION_NAMES = {
    outputs: 'Outputs', traces: 'Trace', operator: 'Tiling', timeline: 'Timeline', pipes: 'Pipes',
    critical: 'Critical path', source: 'Source', vector: 'Vector functions', simt: 'SIMT functions', ub: 'UB',
    findings: 'Findings', about: 'About',
};
const heading = el('h1'), launchChoice = el('select'), contents = el('nav');

// What is wrong comes first. A launch that did not complete has only its timeline to show.
function sectionsOf(brief, launch) {
    const profiled = launch?.completed && launch, hasOutputs = report.case?.arguments.length > 0;
    const outputsFirst = report.totals.mismatches > 0;
    return [
        verdictSection(brief, launch),
        hasErrors && findingsSection(),
        hasOutputs && outputsFirst && outputsSection(),
        report.traces.length > 0 && tracesSection(),
        isWrong && !hasErrors && report.findings.length > 0 && findingsSection(),
        profiled && adviceSection(launch),
        report.operator && operatorSection(),
        launch?.timeline && timelineSection(launch),
        profiled && [el('div.pair', pipesSection(launch), rooflineSection(launch)), criticalSection(launch)],
        sources.size > 0 && sourceSection(launch),
        profiled && [launch.vector_functions.length > 0 && vectorSection(launch),
            launch.simt_functions.length > 0 && simtSection(launch),
            launch.profile.ub.length > 0 && ubSection(launch)],
        hasOutputs && !outputsFirst && outputsSection(),
        !(isWrong && report.findings.length > 0) && findingsSection(),
        aboutSection(launch)];
}

// The index of the launch that an address numbers, or else of the one that went wrong, or of the first.
function launchNumbered(number) {
    return [number - 1, report.launches.findIndex(launch => launch?.completed === false), firstError?.first_launch,
        report.traces[0]?.launch].find(index => report.launches[index]) ?? 0;
}

function showLaunch(index) {
    const brief = report.launches[index], main = document.querySelector('main');
    main.replaceChildren(el('div', sectionsOf(brief, detailOf(index))));
    const sections = [...main.querySelectorAll('section')];
    for (const box of sections) box.onAttached?.();
    launchChoice.value = index;
    heading.textContent = brief?.kernel || report.operator?.name || baseName(report.command[0] ?? '');
    document.title = `${heading.textContent} · davsim`;
    contents.replaceChildren(...sections.filter(({id}) => id in SECTION_NAMES)
        .map(({id}) => linkWithin(SECTION_NAMES[id], {at: id})));
}

function start() {
    // Even a list that was cut short leads to every launch that has detail.
    for (const launch of report.detailed) report.launches[launch.index] ??= launch;
    launchChoice.append(...report.launches.flatMap((launch, index) => new Option(
        `Launch ${index + 1} of ${whole(report.totals.launches)}: ${launch.kernel}, ` +
        (launch.completed ? counted(launch.cycles, 'cycle') : 'did not complete'), index)));
    set(launchChoice, {id: 'launch', ariaLabel: 'Launch', hidden: report.launches.length < 2});
    launchChoice.onchange = () => goTo(addressOf({}, Number(launchChoice.value)));
    const chip = el('span.dim', `davsim · ${report.config.name}`);
    document.querySelector('header').append(heading, launchChoice, chip, contents);
    startNavigation();
}

start();
