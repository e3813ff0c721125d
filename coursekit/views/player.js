// The controls around the renderer. A shadow root keeps the page's styles and ours apart.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const LONGEST_TICK = 0.1; // seconds; after a stall, carry on rather than leap ahead
const REPLAY_KEYS = [" ", "Enter", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];
const UPRIGHT = 1.35; // a board that is no wider than this, for its height, has its words beside it
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6.5 5h4v14h-4zm7 0h4v14h-4z",
  again: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
  back: "M7 6h2v12H7zm11 0v12l-8-6z",
  forward: "M15 6h2v12h-2zM6 6v12l8-6z",
  enlarge: "M5 5h5v2H7v3H5zm9 0h5v5h-2V7h-3zM5 14h2v3h3v2H5zm12 0h2v5h-5v-2h3z",
};

const iconButton = (name, label) =>
  `<button class="${name}" title="${label}" aria-label="${label}">
     <svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg></button>`;

const MARKUP = `
  <div class="card" tabindex="0" role="group">
    <div class="head"><span class="title"></span><span class="stats"></span></div>
    <div class="picture"><canvas role="img"></canvas></div>
    <div class="side"><div class="sheet" tabindex="0"><table></table></div></div>
    <p class="caption"></p>
    <div class="controls">
      ${iconButton("play", "Play")} ${iconButton("back", "Step back")} ${iconButton("forward", "Step forward")}
      <input class="scrubber" type="range" min="0" value="0" aria-label="Position">
      <span class="counter"></span>
      <select class="speed" aria-label="Speed">
        ${SPEEDS.map((speed) => `<option value="${speed}" ${speed === 1 ? "selected" : ""}>${speed}×</option>`).join("")}
      </select>
      ${iconButton("enlarge", "Full screen")}
    </div>
    <div class="foot"><span class="legend"></span><span class="layers"></span></div>
  </div>`;

// Everything that a film says goes in through here, so it is always text and never markup.
function element(tag, children = [], properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A key that is no shortcut of the page's. Shift may be down by chance, but Shift+Enter runs the cell.
function isPlain({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return !(ctrlKey || metaKey || altKey || key === "Escape" || (shiftKey && key === "Enter"));
}

// Keeps from JupyterLab those plain keys in `host` that `isOurs`. Escape returns to the cell.
// JupyterLab looks for the mark while a key is on its way down to us, so we must set it from higher up.
function keepKeys(host, isOurs) {
  host.coursekitKeeps = isOurs;
  if (window.coursekitKeepsKeys) return;
  window.coursekitKeepsKeys = true;
  const mark = (event) => {
    const hosts = event.composedPath().filter((node) => node.coursekitKeeps);
    if (!hosts.length) return;
    const kept = isPlain(event) && hosts.some((node) => node.coursekitKeeps(event.key));
    event.target.toggleAttribute("data-lm-suppress-shortcuts", kept);
    if (event.key !== "Escape") return;
    event.target.blur();
    event.target.closest(".jp-Cell, .cell")?.focus({ preventScroll: true });
  };
  window.addEventListener("keydown", mark, true);
  // The classic notebook listens on the document, where D, D would delete the cell.
  const hide = (event) => event.target.hasAttribute("data-lm-suppress-shortcuts") && event.stopPropagation();
  if (window.Jupyter?.keyboard_manager) document.body.addEventListener("keydown", hide);
}

class Player {
  position = 0; // in frames; fractional while playing
  playing = false;
  hiddenLayers = new Set();
  switched = new Map(); // the viewer's choices of overlays, which outlast a change of film

  constructor(host) {
    this.host = host;
    keepKeys(host, (key) => REPLAY_KEYS.includes(key));
    this.root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    this.root.innerHTML = `<style>${STYLE}</style>${MARKUP}`;
    this.canvas = this.part("canvas");
    this.part(".play").onclick = () => this.toggle();
    this.part(".back").onclick = () => this.step(-1);
    this.part(".forward").onclick = () => this.step(1);
    this.part(".scrubber").oninput = (event) => this.seek(Number(event.target.value));
    this.part(".enlarge").onclick = () =>
      this.root.fullscreenElement ? document.exitFullscreen() : this.part(".card").requestFullscreen();
    this.part(".card").onkeydown = (event) => this.press(event);
    this.canvas.onclick = () => this.film?.live || this.toggle();
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.canvas);
    this.watching = new IntersectionObserver((entries) => this.noticeVisibility(entries.at(-1).isIntersecting));
    this.watching.observe(this.canvas);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  get last() {
    return this.film.frames.length - 1;
  }

  load(film) {
    this.film = film;
    this.described = null;
    const card = this.part(".card");
    card.ariaLabel = this.part(".title").textContent = film.title;
    card.classList.toggle("still", this.last === 0 || film.live);
    card.classList.toggle("tabled", film.frames.some((frame) => frame.table));
    card.classList.toggle("captioned", film.frames.some((frame) => frame.caption));
    const aspect = film.frames[0].width / film.frames[0].height;
    card.classList.toggle("upright", aspect <= UPRIGHT);
    card.style.setProperty("--aspect", aspect);
    this.part(".scrubber").max = this.last;
    this.offerLayers();
    this.seek(0);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (film.live && calm) this.seek(this.last);
    else if (film.autoplay && !calm) this.toggle();
  }

  close() {
    this.playing = false;
    this.resizing.disconnect();
    this.watching.disconnect();
  }

  // A switch for each overlay. They are made again only when the overlays change, so that one keeps the focus.
  offerLayers() {
    const layers = [...new Set(this.film.shapes.map((shape) => shape.layer).filter(Boolean))];
    const isOn = (layer) => this.switched.get(layer) ?? this.film.overlays.includes(layer);
    this.hiddenLayers = new Set(layers.filter((layer) => !isOn(layer)));
    const row = this.part(".layers");
    if (row.textContent !== layers.join("")) row.replaceChildren(...layers.map((layer) => this.layerSwitch(layer)));
    for (const button of row.children) button.ariaPressed = String(isOn(button.textContent));
  }

  layerSwitch(layer) {
    const onclick = () => {
      this.switched.set(layer, this.hiddenLayers.has(layer));
      this.offerLayers();
      this.described = null;
      this.draw();
    };
    return element("button", [layer], { onclick });
  }

  // The whole film's entries, so that the legend holds still while it plays. A scale's ends are this frame's.
  legends(frame) {
    const isEntry = (shape) => shape.kind === "Legend" || shape.kind === "Scale";
    this.film.legends ??= [...new Map(this.film.shapes.filter(isEntry).map((entry) => [entry.label, entry])).values()];
    return [...this.film.legends, ...frame.shapes.filter(isEntry)].filter((entry) => !this.hiddenLayers.has(entry.layer));
  }

  press(event) {
    if (this.film?.live || !isPlain(event)) return;
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
    }[event.key];
    const controlsOwnKey = event.target.matches("select") || (event.key === " " && event.target.matches("button"));
    if (!action || controlsOwnKey) return;
    event.preventDefault();
    action();
  }

  step(frames) {
    this.seek(Math.floor(this.position) + frames);
  }

  seek(frame) {
    this.playing = false;
    this.position = Math.max(0, Math.min(this.last, frame));
    this.draw();
  }

  toggle() {
    if (this.playing) return this.step(0);
    if (this.position >= this.last) this.position = 0;
    this.playing = this.last > 0;
    this.animate();
  }

  // A replay that is scrolled out of sight waits, and costs nothing.
  noticeVisibility(visible) {
    this.visible = visible;
    this.animate();
  }

  animate(before) {
    cancelAnimationFrame(this.request);
    this.draw();
    if (!this.playing || !this.visible) return;
    this.request = requestAnimationFrame((now) => {
      if (!this.playing) return;
      const seconds = Math.min(LONGEST_TICK, (now - (before ?? now)) / 1000);
      const frames = seconds * this.film.perSecond * (this.film.live ? 1 : Number(this.part(".speed").value));
      this.position = Math.min(this.last, this.position + frames);
      this.playing = this.position < this.last;
      this.animate(now);
    });
  }

  draw() {
    if (!this.film) return;
    const index = Math.floor(this.position);
    const [frame, next = frame] = this.film.frames.slice(index, index + 2);
    if (sharpen(this.canvas)) render(this.canvas, frame, next, this.position - index, this.hiddenLayers);
    const moment = `${index} ${this.playing}`;
    if (moment !== this.described) this.describe(frame, index);
    this.described = moment;
  }

  // Brings the words and controls around the picture up to date.
  describe(frame, index) {
    const ended = index === this.last;
    const [icon, label] = this.playing ? ["pause", "Pause"] : ended ? ["again", "Play again"] : ["play", "Play"];
    this.part(".play path").setAttribute("d", ICONS[icon]);
    this.part(".play").title = this.part(".play").ariaLabel = label;
    this.part(".scrubber").value = index;
    this.part(".scrubber").style.setProperty("--played", `${(100 * index) / (this.last || 1)}%`);
    this.part(".counter").textContent = `${index} / ${this.last}`;
    this.part(".counter").style.minWidth = `${2 * String(this.last).length + 2}ch`;
    this.part(".caption").textContent = frame.caption;
    this.canvas.ariaLabel = `${frame.alt || this.film.title} ${frame.caption}`.trim() || "A picture of the game.";
    const stats = frame.stats.map(([label, value]) => element("span", [`${label} `, element("b", [value])]));
    this.part(".stats").replaceChildren(...stats);
    const entries = [...frame.legend.map(([label, fill]) => ({ label, fill, mark: "dot" })), ...this.legends(frame)];
    this.part(".legend").replaceChildren(...new Map(entries.map((entry) => [entry.label, legendEntry(entry)])).values());
    this.part("table").replaceChildren(...(frame.table ? tableRows(frame.table) : []));
  }
}

function legendEntry({ kind, label, mark, fill, stroke, ground, low, high, colours }) {
  const swatch = element("i", [], { className: mark ?? "scale" });
  if (kind === "Scale") {
    swatch.style.backgroundImage = `linear-gradient(to right, ${[colours[0], ...colours].slice(colours.length > 1)})`;
    return element("span", [`${label}:\u00a0`, element("span", [low, swatch, high])]);
  }
  swatch.style.color = fill ?? stroke;
  swatch.style.backgroundColor = ground;
  return element("span", [swatch, label]);
}

function tableRows({ title, columns, rows, highlight }) {
  const row = (cells, className) => element("tr", cells.map((cell) => element("td", [cell])), { className });
  return [
    element("caption", [title]),
    element("tr", columns.map((column) => element(column ? "th" : "td", [column]))),
    ...rows.map((cells, i) => row(cells, i === highlight ? "highlight" : "")),
  ];
}
