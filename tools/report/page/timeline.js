// The timeline's controls: zooming, panning, pointing and picking.

function describeSpan(launch, {lane, span}) {
    const instruction = launch.profile.instructions[span.instruction];
    const facts = [`${lane.core} ${lane.pipe}`,
        `${span.waits ? 'waits ' : ''}${counted(span.length, 'cycle')} from ${whole(span.start)}`,
        instruction?.bytes && !span.waits && `${size(instruction.bytes / instruction.count)} on average`,
        instruction?.detail];
    return el('div', el('b', instruction?.name ?? 'An instruction that this page has no room for'), ' ',
        el('span.dim', facts.filter(Boolean).join(' · ')),
        instruction && [instruction, ...instruction.callers].map(quote));
}

function describePoint(picture, found) {
    if (found.span) return describeSpan(picture.launch, found);
    const {lane, cycle} = found, slice = Math.floor(cycle / picture.slice);
    if (lane?.spans_end == null || !(cycle >= lane.spans_end) || slice >= lane.occupancy.length) return null;
    return el('div', `${lane.pipe} is busy for ${percent(picture.busyShare(lane, slice))} of these ` +
        `${whole(picture.slice)} cycles. Single instructions were left out here.`);
}

function timelineSection(launch) {
    const canvas = set(el('canvas'), {tabIndex: 0, ariaLabel: 'Timeline of each core and pipe'});
    const picture = new Picture(canvas, launch);
    const range = set(el('span.dim.end'), {id: 'range'}), crowded = el('span', 'Zoom in for all flags.');
    const picked = set(el('div', el('span.dim', 'Click an instruction for its source line. Zoom with the wheel or ' +
        'W and S, pan by dragging or with A and D, and click a core to open it.')), {id: 'picked'});

    let pending = false;
    const repaint = () => {
        range.textContent = `cycles ${whole(picture.from)} to ${whole(picture.to)}`;
        if (pending) return;
        pending = true;
        requestAnimationFrame(() => {
            pending = false;
            crowded.hidden = !picture.paint();
        });
    };
    const show = (from, length) => {
        picture.from = clamp(from, 0, picture.total - length);
        picture.to = picture.from + length;
        repaint();
    };
    const length = () => picture.to - picture.from;
    const zoom = (factor, around = picture.from + length() / 2) => {
        const next = Math.min(picture.total, Math.max(20, length() / factor));
        show(around - (around - picture.from) * next / length(), next);
    };
    const pan = share => show(picture.from + share * length(), length());
    const fit = () => show(0, picture.total);

    canvas.addEventListener('wheel', event => {
        // Over the names, or with nothing more to zoom out to, the wheel scrolls the page.
        if (event.offsetX < GUTTER || (event.deltaY > 0 && length() >= picture.total)) return;
        event.preventDefault();
        const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
        if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX * unit / picture.width);
        else zoom(Math.exp(-event.deltaY * unit / 400), picture.cycleAt(event.offsetX));
    }, {passive: false});

    const keys = new Map([[['w', '+', '='], () => zoom(1.5)], [['s', '-'], () => zoom(1 / 1.5)], [['0'], fit],
        [['a', 'arrowleft'], () => pan(-0.15)], [['d', 'arrowright'], () => pan(0.15)],
    ].flatMap(([names, action]) => names.map(name => [name, action])));
    const onkeydown = event => {
        const action = keys.get(event.key.toLowerCase());
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action();
    };

    let drag = null;
    canvas.onpointerdown = event => {
        if (event.button !== 0) return;
        drag = {x: event.clientX, from: picture.from, moved: false};
        canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
        if (drag && (drag.moved ||= Math.abs(event.clientX - drag.x) > 3)) {
            tooltip();
            return show(drag.from - (event.clientX - drag.x) / picture.scale, length());
        }
        const found = picture.find(event.offsetX, event.offsetY);
        canvas.style.cursor = found.span || (found.core && !found.lane) ? 'pointer' : 'default';
        tooltip(event, describePoint(picture, found));
    };
    canvas.onpointerenter = () => canvas.focus({preventScroll: true, focusVisible: false});
    canvas.onpointerleave = () => tooltip();
    canvas.onpointercancel = () => drag = null;
    canvas.onpointerup = event => {
        const clicked = drag && !drag.moved;
        drag = null;
        if (!clicked) return;
        const found = picture.find(event.offsetX, event.offsetY);
        if (found.core && !found.lane) found.core.open = !found.core.open;
        if (found.span) {
            picture.picked = found;
            picked.replaceChildren(describeSpan(launch, found));
        }
        repaint();
    };

    const toggle = (key, label) => el('label', set(el('input'), {
        type: 'checkbox',
        checked: picture.shows[key],
        onchange: event => {
            picture.shows[key] = event.target.checked;
            repaint();
        },
    }), label);
    new ResizeObserver(repaint).observe(canvas);
    matchMedia('(prefers-color-scheme: dark)').onchange = repaint;

    const keyLine = legend([solid('scalar'), 'scalar'], [solid('load'), 'copy in'], [solid('feed'), 'copy to L0'],
        [solid('compute'), 'compute'], [solid('store'), 'copy out'], [faint('scalar'), 'waiting'],
        [solid('bad'), picture.critical.length ? 'critical path' : 'critical path (too long to mark)'],
        [null, '→ flag, from set to wait']);
    if (picture.lanes.some(lane => lane.spans_end !== null)) keyLine.append(el('span', '▃▆ how busy, where cut'));
    keyLine.append(crowded);
    return set(section('timeline', null,
        el('div.tools', el('h2', 'Timeline'), button('+', 'Zoom in', () => zoom(2)),
            button('−', 'Zoom out', () => zoom(0.5)), button('Fit', 'Show the whole launch', fit),
            toggle('flags', 'Flags'), toggle('critical', 'Critical path'),
            picture.cores.length > picture.fewCores.length && toggle('allCores', `All ${picture.cores.length} cores`),
            range),
        canvas, keyLine, picked), {onkeydown});
}
