// The data, and the pieces that every section is built from. Text enters the page only as text nodes.
const report = JSON.parse(document.getElementById('data').textContent);
const sources = new Map(report.sources.map(source => [source.file, {...source, lines: new Map(source.lines)}]));

// `name` is a tag with any classes, such as 'td.number'. Children that are false or null are skipped.
function el(name, ...children) {
    const [tag, ...classes] = name.split('.');
    const node = document.createElement(tag);
    node.classList.add(...classes);
    for (const child of children.flat(Infinity)) {
        if (child !== false && child != null) node.append(child);
    }
    return node;
}

function svg(tag, attributes, ...children) {
    const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
}

const set = Object.assign;
const section = (id, title, ...children) => set(el('section', title && el('h2', title), children), {id});
const button = (label, title, onclick) => set(el('button', label), {title, onclick});
const spoken = node => set(node, {ariaLive: 'polite'});

const whole = number => Math.round(number).toLocaleString('en-US');
const some = number => number ? whole(number) : '';
const rounded = number => number.toLocaleString('en-US', {maximumSignificantDigits: 3});
const percent = share => share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
const counted = (count, noun, plural = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : plural}`;
const size = bytes => bytes < 1024 ? `${whole(bytes)} B` :
    bytes < 2 ** 20 ? `${rounded(bytes / 1024)} KiB` : `${rounded(bytes / 2 ** 20)} MiB`;
const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);
const largest = (list, of) => list.reduce((most, item) => Math.max(most, of(item)), 0);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const listed = (...facts) => facts.filter(Boolean).join(' · ');
const baseName = file => file.slice(file.lastIndexOf('/') + 1);
const figure = key => report.config.figures.find(each => each.key === key)?.value;

// A repeat of an earlier launch shares its detail.
function detailOf(index) {
    const brief = report.launches[index];
    const isSame = launch => ['kernel', 'blocks', 'cycles', 'completed'].every(key => launch[key] === brief?.[key]);
    return report.detailed.find(launch => launch.index === index) ?? report.detailed.find(isSame);
}

function groups(list, keyOf) {
    const found = new Map();
    for (const item of list) {
        const key = keyOf(item);
        found.has(key) ? found.get(key).push(item) : found.set(key, [item]);
    }
    return found;
}

const HUES = new Map(Object.entries({
    S: 'scalar', MTE2: 'load', MTE1: 'feed', V: 'compute', M: 'compute', FIX: 'store', MTE3: 'store',
    'other core': 'other',
}));
const hueOf = pipe => HUES.get(pipe) ?? 'scalar';
const solid = hue => `var(--${hue})`;
const faint = hue => `color-mix(in srgb, var(--${hue}) 28%, transparent)`;

function painted(node, background) {
    node.style.background = background;
    return node;
}

const legend = (...keys) => el('div.legend', keys.map(([paint, label]) =>
    el('span', paint && painted(el('i'), paint), label)));

// Each part is a share, its paint, and its description.
const bar = (...parts) => el('div.bar', parts.map(([share, paint, title = '']) => {
    const part = set(painted(el('span'), paint), {title});
    part.style.width = `${100 * share}%`;
    return part;
}));

// A head that starts with '#' is of numbers, and one that starts with '*' takes the spare width. A column with
// nothing in it is left out.
function table(heads, rows) {
    const kinds = heads.map(head => ({'#': '.number', '*': '.wide'})[head[0]] ?? '');
    const used = [...heads.keys()].filter(at => rows.some(cells => cells[at] !== ''));
    return el('div.table', el('table', el('tr', used.map(at => el(`th${kinds[at]}`, heads[at].replace(/^[#*]/, '')))),
        rows.map(cells => el('tr', used.map(at => el(`td${kinds[at]}`, cells[at]))))));
}

// Renders the first items of a list, and all on request. It is then `open`, as a <details> is.
function shortened(list, most, render) {
    const box = el('div', render(list.slice(0, most)));
    if (list.length <= most) return box;
    box.className = 'shortened';
    box.showAll = () => set(box, {open: true, tabIndex: -1}).replaceChildren(el('div', render(list)));
    box.append(el('p', button(`Show all ${whole(list.length)}`, '', () => {
        box.showAll();
        box.focus({preventScroll: true});  // since the button has gone
    })));
    return box;
}

const textAt = place => sources.get(place.file)?.lines.get(place.line)?.trim() ?? '';

function linkTo(place) {
    if (!place.line) return el('span.dim', 'no source line');
    const label = `${baseName(place.file)}:${place.line}`;
    if (!sources.has(place.file)) return set(el('span', label), {title: place.file});
    return set(linkWithin(label, {at: 'source', file: place.file, line: place.line}), {title: place.file});
}

const quote = place => el('div.quote', linkTo(place), set(el('code', textAt(place)), {title: textAt(place)}));

// A place with its `callers`, as page.cpp leaves them.
const quoteWithCallers = place => [quote(place), place.callers?.length > 0 &&
    el('div.dim', place.callers.map((caller, at) => [at ? ', from ' : 'called from ', linkTo(caller)]))];

// The user's own frames, the innermost first. If all are a library's, the outermost stands for them.
function ownFrames(frames) {
    const own = frames.filter(frame => !frame.library);
    return own.length ? own : frames.slice(-1);
}

const isChord = event => event.ctrlKey || event.metaKey || event.altKey;

// A handler of keydown. `actions` has a function for each key's name in lower case; several names are split by '|'.
function keyHandler(actions) {
    const byKey = new Map(Object.entries(actions).flatMap(([names, act]) => names.split('|').map(key => [key, act])));
    return event => {
        const act = byKey.get(event.key.toLowerCase());
        if (!act || isChord(event)) return;
        event.preventDefault();
        act();
    };
}

// Shows `content` beside the pointer, or with none hides the tooltip.
function tooltip(event, content) {
    const box = document.getElementById('tooltip');
    box.hidden = !content;
    if (!content) return;
    box.replaceChildren(content);
    box.style.left = '0';
    const below = event.clientY + 18;
    box.style.left = `${clamp(event.clientX + 14, 0, innerWidth - box.offsetWidth - 24)}px`;
    box.style.top = `${below + box.offsetHeight > innerHeight ? event.clientY - box.offsetHeight - 10 : below}px`;
}
