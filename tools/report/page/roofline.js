// Each unit's operations per cycle against its operations per byte of GM, under the roofs that limit them.

function rooflineChart(units, bandwidth) {
    const left = 44, right = 490, top = 16, bottom = 176;
    // A logarithmic axis of whole decades around `values`.
    const axis = (values, start, end) => {
        const low = Math.floor(Math.log10(Math.min(...values) / 2));
        const high = Math.ceil(Math.log10(Math.max(...values) * 2));
        return {
            at: value => start + (end - start) * (Math.log10(value) - low) / (high - low),
            ticks: Array.from({length: high - low + 1}, (_, step) => 10 ** (low + step)),
        };
    };
    const x = axis(units.flatMap(unit => [unit.intensity, unit.peak_per_cycle / bandwidth]), left, right);
    const y = axis(units.flatMap(unit => [unit.rate, unit.peak_per_cycle]), bottom, top);
    const short = value => value.toLocaleString('en-US', {notation: 'compact', maximumSignificantDigits: 3});
    const text = (px, py, anchor, words) => svg('text', {x: px, y: py, 'text-anchor': anchor}, words);
    const line = (d, hue, width = 1) => svg('path', {d, fill: 'none', stroke: solid(hue), 'stroke-width': width});
    const start = Math.max(x.ticks[0], y.ticks[0] / bandwidth), ridge = unit => unit.peak_per_cycle / bandwidth;
    const highest = largest(units, ridge);
    return svg('svg', {class: 'chart', viewBox: '0 0 510 210', role: 'img', 'aria-label': 'Roofline'},
        ...x.ticks.flatMap(tick => [line(`M${x.at(tick)} ${top}V${bottom}`, 'rule'),
            text(x.at(tick), bottom + 14, 'middle', short(tick))]),
        ...y.ticks.flatMap(tick => [line(`M${left} ${y.at(tick)}H${right}`, 'rule'),
            text(left - 6, y.at(tick) + 4, 'end', short(tick))]),
        text(right, bottom + 30, 'end', 'operations per byte of GM'), text(left, 10, 'start', 'operations per cycle'),
        line(`M${x.at(start)} ${y.at(start * bandwidth)}L${x.at(highest)} ${y.at(highest * bandwidth)}`, 'load', 2),
        ...units.flatMap(unit => [
            line(`M${x.at(ridge(unit))} ${y.at(unit.peak_per_cycle)}H${right}`, 'compute', 2),
            text(right - 4, y.at(unit.peak_per_cycle) - 5, 'end', `${unit.name} peak`),
            svg('circle', {cx: x.at(unit.intensity), cy: y.at(unit.rate), r: 4, fill: solid('text')}),
            text(x.at(unit.intensity) + 8, y.at(unit.rate) + 4, 'start', unit.name)]));
}

function rooflineSection(launch) {
    const {gm_bytes, gm_peak_per_cycle, units} = launch.profile.roofline;
    const working = units.filter(unit => unit.operations > 0 && unit.peak_per_cycle > 0).map(unit =>
        ({...unit, rate: unit.operations / launch.cycles, intensity: unit.operations / gm_bytes}));
    const row = (name, total, rate, peak) =>
        [name, total, rounded(rate), rounded(peak), peak ? percent(rate / peak) : ''];
    return section('roofline', 'Roofline',
        working.length && gm_bytes && gm_peak_per_cycle ? rooflineChart(working, gm_peak_per_cycle) :
            el('p.dim', launch.simt_functions.length ?
                'There is no chart, since the operations of threads are not counted.' :
                'There is no chart, since the launch does not both compute and move data through GM.'),
        table(['*', '#Total', '#Per cycle', '#Peak', '#Of peak'], [
            ...working.map(unit =>
                row(`${unit.name} operations`, whole(unit.operations), unit.rate, unit.peak_per_cycle)),
            row('GM bytes', whole(gm_bytes), gm_bytes / launch.cycles, gm_peak_per_cycle)]));
}
