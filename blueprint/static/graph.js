// Choosing a box of a dependency graph, and zooming. Without this script each box is a plain link.
const ZOOM_STEP = 1.5;
const MAX_ZOOM = 12;
const PIXELS_TO_DRAG = 5; // A press that moves less is a click.

const graph = document.querySelector(".graph");
const caption = document.getElementById("chosen");
const invitation = caption.textContent;
// Graphviz gives a box its entry's label as a title, and an arrow the title "from->to".
const titleOf = (element) => element.querySelector("title").textContent;
const boxes = new Map([...graph.querySelectorAll(".node")].map((box) => [titleOf(box), box]));
const arrows = [...graph.querySelectorAll(".edge")].map((edge) => [edge, ...titleOf(edge).split("->")]);

function lightUp(label) {
  if (boxes.get(label).classList.contains("lit")) return;
  boxes.get(label).classList.add("lit");
  for (const [edge, from, to] of arrows) {
    if (to !== label) continue;
    edge.classList.add("lit");
    lightUp(from);
  }
}

function choose(box) {
  for (const element of graph.querySelectorAll(".lit")) element.classList.remove("lit", "chosen");
  caption.textContent = invitation;
  if (!box) return;
  box.classList.add("chosen");
  lightUp(titleOf(box));
  const anchor = box.querySelector("a");
  const link = document.createElement("a");
  link.href = anchor.href.baseVal;
  link.textContent = anchor.getAttribute("xlink:title");
  const count = graph.querySelectorAll(".node.lit").length - 1;
  caption.replaceChildren(link, ` rests on ${count} other ${count === 1 ? "box" : "boxes"}.`);
}

let zoom = 1;
// The point (x, y) of the window on the graph stays where it is.
function zoomBy(factor, x = graph.clientWidth / 2, y = graph.clientHeight / 2) {
  const before = zoom;
  const [left, top] = [graph.scrollLeft + x, graph.scrollTop + y];
  zoom = Math.min(MAX_ZOOM, Math.max(1, zoom * factor));
  graph.style.setProperty("--zoom", zoom);
  graph.scrollTo((left * zoom) / before - x, (top * zoom) / before - y);
}

document.getElementById("in").addEventListener("click", () => zoomBy(ZOOM_STEP));
document.getElementById("out").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
document.getElementById("fit").addEventListener("click", () => zoomBy(0));
graph.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  const { left, top } = graph.getBoundingClientRect();
  zoomBy(ZOOM_STEP ** (-event.deltaY / 100), event.clientX - left, event.clientY - top);
});

let dragged = 0;
graph.addEventListener("dragstart", (event) => event.preventDefault());
graph.addEventListener("pointerdown", () => (dragged = 0));
graph.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse" || event.buttons !== 1) return;
  dragged += Math.hypot(event.movementX, event.movementY);
  graph.scrollBy(-event.movementX, -event.movementY);
});

graph.addEventListener("click", (event) => {
  const box = event.target.closest(".node");
  const isDrag = event.detail > 0 && dragged >= PIXELS_TO_DRAG;
  const followsLink = box?.classList.contains("chosen") || event.ctrlKey || event.metaKey;
  if (followsLink && !isDrag) return;
  event.preventDefault();
  if (!isDrag) choose(box);
});
document.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
