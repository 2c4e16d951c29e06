// What the checks found, with the sites of each finding.

const firstError = report.findings.find(({severity}) => severity === 'error');

function siteOf(site) {
    const where = [site.core, site.pipe && `pipe ${site.pipe}`].filter(Boolean).join(', ');
    return el('div.site', el('div.dim', listed(site.note, where)), ownFrames(site.frames).map(quote));
}

const isMarked = ({first_launch, kind}) =>
    detailOf(first_launch)?.timeline?.marks.some(mark => mark.kind === kind && mark.sites.length) ?? false;

function findingCard(finding) {
    const isError = finding.severity === 'error';
    const facts = [finding.first_launch !== null && `first in launch ${finding.first_launch + 1}`,
        finding.count > 1 && `${whole(finding.count)} times`, finding.fatal && 'fatal',
        finding.suppressed_by && `suppressed by ${finding.suppressed_by.join(', ')}`];
    return el(isError ? 'div.finding.error' : 'div.finding',
        el('p', el(isError ? 'b.bad' : 'b.warn', `${finding.severity}: ${finding.kind}`), ' ',
            el('span.dim', listed(...facts)),
            isMarked(finding) && [' · ', linkWithin('on the timeline', {at: 'timeline'}, finding.first_launch)]),
        el('p', finding.message), finding.sites.map(siteOf));
}

function findingsSection() {
    const cards = findings => shortened(findings, 10, list => list.map(findingCard));
    const none = report.cut_short ? 'The run was cut short, so the checks did not see all of it.' :
        !report.checks.length ? 'Checks were off.' :
        isWrong ? 'The checks found nothing that explains the failure.' : 'No findings.';
    return section('findings', 'Findings',
        report.totals.errors + report.totals.warnings ? cards(report.findings) : el('p.dim', none),
        report.suppressed.length > 0 &&
            el('details', el('summary', `${whole(report.totals.suppressed)} suppressed`), cards(report.suppressed)));
}
