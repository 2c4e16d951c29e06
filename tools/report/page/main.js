// Puts the sections together for the chosen launch.

// A repeat of an earlier launch shares its detail.
function detailOf(index) {
    const brief = report.launches[index];
    if (!brief?.completed) return undefined;
    return report.detailed.find(launch => launch.index === index) ??
        report.detailed.find(launch => ['kernel', 'blocks', 'cycles'].every(key => launch[key] === brief[key]));
}

const SECTION_NAMES = {
    operator: 'Tiling', timeline: 'Timeline', pipes: 'Pipes', critical: 'Critical path', source: 'Source',
    vector: 'Vector functions', simt: 'SIMT functions', ub: 'UB', findings: 'Findings', about: 'About',
};
const heading = el('h1'), contents = el('nav');

function showLaunch(index) {
    const brief = report.launches[index], launch = detailOf(index);
    const isWrong = report.totals.errors + report.totals.mismatches > 0 ||
        (report.warnings_as_errors && report.totals.warnings > 0);
    const main = document.querySelector('main');
    main.replaceChildren(el('div',
        verdictSection(brief, launch),
        isWrong && findingsSection(),
        report.operator && operatorSection(),
        launch && [
            launch.timeline && timelineSection(launch),
            el('div.pair', pipesSection(launch), rooflineSection(launch)),
            criticalSection(launch)],
        sources.size > 0 && sourceSection(launch),
        launch && [launch.vector_functions.length > 0 && vectorSection(launch),
            launch.simt_functions.length > 0 && simtSection(launch),
            launch.profile.ub.length > 0 && ubSection(launch)],
        !isWrong && findingsSection(),
        aboutSection(launch)));
    heading.textContent = brief?.kernel || report.operator?.name || baseName(report.command[0] ?? '');
    document.title = `${heading.textContent} · davsim`;
    contents.replaceChildren(...[...main.querySelectorAll('section')].filter(({id}) => id in SECTION_NAMES)
        .map(({id}) => set(el('a', SECTION_NAMES[id]), {href: `#${id}`})));
}

// A link that ends in #launch=2 opens at that launch.
function start() {
    // Even a list that was cut short leads to every launch that has detail.
    for (const launch of report.detailed) report.launches[launch.index] ??= launch;
    const asked = Number(location.hash.match(/^#launch=(\d+)$/)?.[1]) - 1;
    const failed = report.launches.findIndex(launch => launch?.completed === false);
    const first = report.launches[asked] ? asked : Math.max(0, failed);
    const choice = el('select', report.launches.map((launch, index) => new Option(
        `Launch ${index + 1} of ${whole(report.totals.launches)}: ${launch.kernel}, ` +
        (launch.completed ? counted(launch.cycles, 'cycle') : 'did not complete'), index)));
    set(choice, {id: 'launch', ariaLabel: 'Launch', value: first, hidden: report.launches.length < 2});
    choice.onchange = () => {
        location.replace(`#launch=${Number(choice.value) + 1}`);
        showLaunch(Number(choice.value));
    };
    const chip = el('span.dim', `davsim · ${report.config.name}`);
    document.querySelector('header').append(heading, choice, chip, contents);
    showLaunch(first);
}

start();
