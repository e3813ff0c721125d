// The player as a widget: what it tells the kernel, and what it does when there is none. stage.py is the other half.

const GAME_KEYS = {
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down",
  KeyA: "left", KeyD: "right", KeyW: "up", KeyS: "down", Space: "action",
};
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PATIENCE = 3000; // milliseconds to wait for the kernel
const UNFELT = 8; // pulses that may be on their way, so that a slow line or a busy kernel gets no backlog
const NOTICES = {
  gone: "The kernel has stopped or restarted. Run this cell again to use the controls.",
  silent: "The kernel is not answering. Wait if it is busy, or else run this cell again.",
  keys: "The game has the keys. Esc gives them back.",
  cursor: "Arrow keys move, Enter clicks, and Space holds or lets go. Esc leaves.",
};
// ipywidgets draws the focus, a slider's handle and, in a dark theme, a menu's arrow too faintly to see.
const CONTROLS_STYLE = `
  .coursekit-panel :is(button, input, select, [role=slider]):focus-visible {
    outline: 2px solid var(--jp-ui-font-color1, CanvasText) !important; outline-offset: -1px !important;
  }
  .coursekit-panel .widget-slider .noUi-handle { border-color: #767676; }
  .coursekit-panel .widget-dropdown > select { appearance: auto; background-image: none; padding-right: 4px; }`;

class StagePlayer extends Player {
  constructor(host, model) {
    super(host);
    this.model = model;
    this.card = this.part(".card");
    this.card.append(element("p", [], { className: "notice", role: "status" }));
    this.card.append(element("p", [], { className: "hint" }));
    if (model.get("pointing")) this.reportPointer();
    this.reportKeys();
    this.keepPulsing();
  }

  send(message) {
    if (!this.gone) this.model.send(message);
  }

  load(film) {
    super.load(film);
    this.card.classList.toggle("keyed", this.takesKeys);
    this.part(".hint").textContent = this.takesKeys ? NOTICES.keys : NOTICES.cursor;
    if (this.cursor) this.moveCursor(0, 0);
  }

  get takesKeys() {
    return Boolean(this.film?.live && this.model.get("keyed") && !this.gone);
  }

  // The point of the scene under a pointer, and the place on the canvas of a point of the scene.
  get view() {
    const frame = this.film.frames[Math.floor(this.position)];
    const box = this.canvas.getBoundingClientRect();
    const { scale, left, top } = fit(frame, box.width, box.height);
    const [x, y] = frame.camera;
    return {
      under: (event) => [x + (event.clientX - box.left - left) / scale, y + (event.clientY - box.top - top) / scale],
      place: (point) => [left + (point[0] - x) * scale, top + (point[1] - y) * scale],
      holds: (point) => [point[0] - x, x + frame.width - point[0], point[1] - y, y + frame.height - point[1]].every((gap) => gap >= 0),
      middle: [x + frame.width / 2, y + frame.height / 2],
    };
  }

  // Sends clicks and drags in scene coordinates, at most once per half unit of movement.
  reportPointer() {
    let latest = null;
    const report = (kind) => (event) => {
      if (!this.film || (kind === "down" ? event.button !== 0 : latest === null)) return;
      const [x, y] = this.view.under(event);
      const spot = `${Math.floor(2 * x)} ${Math.floor(2 * y)}`;
      if (kind === "down") this.canvas.setPointerCapture(event.pointerId);
      if (kind !== "move" || spot !== latest) this.send({ kind, x, y });
      latest = kind === "up" ? null : spot;
      this.card.classList.remove("steered");
    };
    this.canvas.classList.add("pointing");
    this.canvas.onclick = null;
    this.canvas.onpointerdown = report("down");
    this.canvas.onpointermove = report("move");
    this.canvas.onpointerup = this.canvas.onpointercancel = report("up");
    this.offerCursor();
  }

  // The keyboard's stand-in for the mouse. It goes back to its start whenever the kernel moves that.
  offerCursor() {
    const restart = () => this.holding || (this.cursor = this.model.get("cursor_start"));
    restart();
    this.model.on("change:cursor_start", restart);
    this.part(".picture").append(element("i", [], { className: "cursor" }));
    this.card.addEventListener("focus", () => this.card.classList.toggle("steered", this.card.matches(":focus-visible")));
    this.card.addEventListener("blur", () => this.holding && this.hold(false));
  }

  moveCursor(across, down) {
    const step = this.model.get("cursor_step");
    const to = [this.cursor[0] + across * step, this.cursor[1] + down * step];
    if (this.view.holds(to)) this.cursor = to;
    else if (!this.view.holds(this.cursor)) this.cursor = this.view.middle;
    const [left, top] = this.view.place(this.cursor);
    Object.assign(this.part(".cursor").style, { left: `${left}px`, top: `${top}px` });
    if (this.holding && (across || down)) this.sendCursor("move");
  }

  sendCursor(kind) {
    this.send({ kind, x: this.cursor[0], y: this.cursor[1] });
  }

  hold(holding) {
    this.holding = holding;
    this.part(".cursor").classList.toggle("holding", holding);
    this.sendCursor(holding ? "down" : "up");
  }

  press(event) {
    if (!this.cursor || !this.film || event.target !== this.card || !isPlain(event)) return super.press(event);
    if (!(event.key in STEPS || event.key === "Enter" || event.key === " ")) return super.press(event);
    event.preventDefault();
    this.card.classList.add("steered");
    this.moveCursor(...(STEPS[event.key] ?? [0, 0]));
    if (event.key === " " || (event.key === "Enter" && !this.holding)) this.hold(!this.holding);
    if (event.key === "Enter") this.hold(false);
  }

  // While a game is showing, sends each change of a game key, and whether we have the keyboard.
  reportKeys() {
    const report = (kind) => (event) => {
      const key = GAME_KEYS[event.code];
      if (!this.takesKeys || !key || event.target !== this.card || (kind === "press" && !isPlain(event))) return;
      event.preventDefault();
      if (!event.repeat) this.send({ kind, key });
    };
    this.card.addEventListener("keydown", report("press"));
    this.card.addEventListener("keyup", report("release"));
    for (const kind of ["focus", "blur"]) this.card.addEventListener(kind, () => this.send({ kind }));
  }

  // Asks whether the kernel is there. It goes before the click's own message, whose work may be long.
  knock() {
    this.waiting ??= setTimeout(() => this.gone || this.notify(NOTICES.silent), PATIENCE);
    this.send({ kind: "knock" });
  }

  hear({ kind }, panel) {
    clearTimeout(this.waiting);
    this.waiting = null;
    if (!this.gone) this.notify("");
    if (kind === "focus" && panel.matches(":focus-within")) this.card.focus();
  }

  // Where the kernel has no clock of its own, it asks for ours.
  keepPulsing() {
    let unfelt = 0;
    const pulse = () => unfelt < UNFELT && ++unfelt && this.send({ kind: "pulse" });
    const restart = () => {
      clearInterval(this.pulsing);
      const seconds = this.model.get("pulse_seconds");
      unfelt = 0;
      if (seconds) this.pulsing = setInterval(pulse, 1000 * seconds);
    };
    this.model.on("change:pulse_seconds", restart);
    this.model.on("msg:custom", ({ kind }) => kind === "felt" && unfelt && unfelt--);
    restart();
  }

  loseKernel() {
    this.gone = true;
    this.card.classList.remove("keyed");
    this.notify(NOTICES.gone);
  }

  notify(text) {
    this.part(".notice").textContent = text;
  }
}

// The controls are widgets of their own, so their keys and clicks are seen from the box that holds them all.
function watchPanel(el, player, model) {
  const panel = el.closest(".coursekit-panel") ?? el;
  keepKeys(panel, () => true);
  tendControls(panel, player);
  panel.addEventListener("pointerdown", () => player.knock(), true);
  panel.addEventListener("keydown", (event) => event.repeat || player.knock(), true);
  model.on("msg:custom", (message) => player.hear(message, panel));
  const noticeKernel = () => panel.matches(".jupyter-widgets-disconnected") && player.loseKernel();
  new MutationObserver(noticeKernel).observe(panel, { attributeFilter: ["class"] });
}

// ipywidgets tells a screen reader nothing about what a slider sets.
function nameSliders(panel) {
  for (const slider of panel.querySelectorAll(".widget-slider")) {
    const handle = slider.querySelector("[role=slider]");
    if (handle) handle.ariaLabel = slider.querySelector(".widget-label").textContent;
  }
}

// A control that is removed or disabled while it has the focus would drop it, and Tab would start from afar.
function catchFocus(control, player) {
  const isGone = control && (!control.isConnected || control.disabled);
  if (isGone && [control, document.body].includes(document.activeElement)) player.card.focus({ preventScroll: true });
}

function tendControls(panel, player) {
  let focused = null;
  panel.addEventListener("focusin", (event) => (focused = event.target));
  const tend = () => {
    nameSliders(panel);
    catchFocus(focused, player);
  };
  new MutationObserver(tend).observe(panel, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  tend();
}

function renderStage({ model, el }) {
  const player = new StagePlayer(el.appendChild(element("div")), model);
  let shown = Promise.resolve(); // a chain, so that a slow film cannot overtake a later one
  const show = () => {
    const film = unpack(model.get("packed"));
    shown = shown.then(async () => player.load(await film));
  };
  model.on("change:packed", show);
  if (model.get("packed")) show();
  const attached = new ResizeObserver(() => {
    if (!el.isConnected) return;
    attached.disconnect();
    watchPanel(el, player, model);
  });
  attached.observe(el);
  const hidden = element("style", [`[data-still="${model.get("still_id")}"] { display: none; }`, CONTROLS_STYLE]);
  document.head.append(hidden);
  return () => {
    hidden.remove();
    clearInterval(player.pulsing);
    player.send({ kind: "blur" });
    player.close();
  };
}

export default { render: renderStage };
